import { Component, type ReactNode } from "react";
import { Failure } from "../parts/Notice";

/** Data that a part cannot draw, as a plugin may give, spoils that part only. */
export class Boundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: Error) {
    return { error: new Error(`this part could not be drawn: ${error.message}`) };
  }

  override render() {
    return this.state.error ? <Failure error={this.state.error} /> : this.props.children;
  }
}
