// Made from the API's schema by `npm run api-types`. Do not edit.

export interface paths {
    "/api/v1/library": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["about"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/documents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_documents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/documents/{document_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_document"];
        put?: never;
        post?: never;
        delete: operations["remove_document"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["search_passages"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/contradictions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_contradictions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/contradictions/progress": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["check_progress"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/conversations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_conversations"];
        put?: never;
        post: operations["start_conversation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/conversations/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_conversation"];
        put?: never;
        post?: never;
        delete: operations["delete_conversation"];
        options?: never;
        head?: never;
        patch: operations["change_conversation"];
        trace?: never;
    };
    "/api/v1/conversations/{id}/turns": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["ask_in_conversation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/suggestions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_suggestions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/downloads": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_downloads"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/graph": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_graph"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/graph/themes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_themes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/graph/facts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_facts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/graph/timeline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_timeline"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/graph/uses": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_uses"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/graph/merges": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["merge_entities"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/graph/splits": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["split_entity"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/report": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_report"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/uploads": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_uploads"];
        put?: never;
        post: operations["add_upload"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/uploads/{upload_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["answer_upload"];
        delete: operations["dismiss_upload"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/analyses": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["analyze"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/documents/{document_id}/text": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_text"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/documents/{document_id}/pages/{page}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_page"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/documents/{document_id}/pages/{page}/marks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_page_marks"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_runs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_run"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["watch_run"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/values/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_value"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/values/{name}/facts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_value_facts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/passage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_passage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/calls/{step}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_calls"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/modules/{stage}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_modules"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/diff/{other}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["compare_runs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["export"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/questions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["ask"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/imports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["import_file"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/controls/{control}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["work_control"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/breakpoints": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put: operations["set_breakpoints"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/swaps": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["swap"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/states": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["save_state"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/reply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["reply"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/forks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["fork"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{run_id}/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["replay"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/column-sets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_column_sets"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/columns": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["read_columns"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tables": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["list_tables"];
        put?: never;
        post: operations["create_table"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tables/{table_id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["get_table"];
        put: operations["change_table"];
        post?: never;
        delete: operations["delete_table"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tables/{table_id}/estimate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["estimate_table"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tables/{table_id}/filling": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["fill_table"];
        delete: operations["stop_filling"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tables/{table_id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get: operations["export_table"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/documents/{document_id}/reviews": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post: operations["review_cell"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        About: {
            version: string;
            path: string;
            provider: string;
            max_document_size_mb: number;
            stages: string[];
            sources: string[];
            max_iterations: number;
            budget_usd: number | null;
            revision: string;
            reading: number;
        };
        Answer: {
            answer: string;
            short_answer?: string | null;
            answered: boolean;
            citations: components["schemas"]["Citation"][];
            conflicts: components["schemas"]["Conflict"][];
            findings: components["schemas"]["Finding"][];
            namesakes: {
                [key: string]: string[];
            };
            move?: components["schemas"]["Move"] | null;
            shown: string[];
        };
        AnswerExhibit: {
            kind: "answer";
            answer: components["schemas"]["Answer"];
            prose: (components["schemas"]["Prose"] | number | string)[];
        };
        AskResult: {
            run_id: string;
            question: string;
            answer: string;
            short_answer: string | null;
            answered: boolean;
            citations: components["schemas"]["Citation"][];
            gaps: components["schemas"]["Gap"][];
            conflicts: components["schemas"]["Conflict"][];
            confidence: number;
            coverage: number;
            iterations: number;
            convergence_reason: "thresholds_met" | "diminishing_returns" | "nothing_left_to_try" | "iteration_limit" | "budget_exhausted" | "user_stop";
            explanation: string;
            cost_usd: number | null;
            status: "completed" | "partial";
            warnings: string[];
            missing: string[];
            files: components["schemas"]["FileRead"][];
            added: string[];
            run_dir: string;
        };
        BackendResults: {
            backend: string;
            hits: components["schemas"]["SearchHit"][];
            latency_ms: number;
            raw?: unknown;
            error?: string | null;
        };
        Body_add_upload: {
            file: string;
            password?: string | null;
            paused: boolean;
            size: number;
        };
        Body_analyze: {
            file: string;
            password?: string | null;
            paused: boolean;
        };
        Body_import_file: {
            file: string;
        };
        Body_read_columns: {
            file: string;
        };
        Breakpoints: {
            stages: string[];
        };
        Cell: {
            short_answer?: string | null;
            answered: boolean;
            citations: components["schemas"]["Citation"][];
            confidence?: number | null;
            question: string;
            status: "pending" | "read" | "confirmed" | "corrected";
            outdated?: components["schemas"]["CellReview"] | null;
        };
        CellReview: {
            short_answer?: string | null;
            answered: boolean;
            citations: components["schemas"]["Citation"][];
            confidence?: number | null;
            kind: "confirmed" | "corrected";
            at: string;
            text_hash: string;
        };
        Change: {
            name: string;
            before: unknown;
            after: unknown;
        };
        CheckProgress: {
            done: number;
            total: number;
        };
        Citation: {
            document_id: string;
            filename: string;
            section?: string | null;
            page?: number | null;
            start: number;
            end: number;
            quote: string;
            url?: string | null;
            cells?: string | null;
        };
        ClaimsExhibit: {
            kind: "claims";
            claim_count: number;
            passages: components["schemas"]["ShownPassage"][];
            paging: components["schemas"]["Paging"];
        };
        Conflict: {
            topic: string;
            sides: components["schemas"]["Citation"][];
            preferred?: number | null;
        };
        Connection: {
            passage_id: string;
            filename: string;
            section?: string | null;
            name?: string | null;
        };
        ConversationChange: {
            name?: string | null;
            limits?: components["schemas"]["Limits"] | null;
        };
        ConversationInfo: {
            id: string;
            title: string;
            updated_at: string;
        };
        ConversationView: {
            id: string;
            title: string;
            updated_at: string;
            documents: string[];
            tags: string[];
            turns: components["schemas"]["TurnView"][];
            busy: boolean;
        };
        Dated: {
            start: string | null;
            end: string | null;
            of_document: boolean;
            facts: components["schemas"]["QuotedFact"][];
            total: number;
        };
        Decided: {
            entity: string | null;
        };
        Decision: {
            action: "loop" | "stop";
            reason: string;
            feedback?: ("refinement" | "expansion" | "verification" | "conflict") | null;
            next_queries: string[];
            move?: components["schemas"]["Move"] | null;
            convergence_reason?: ("thresholds_met" | "diminishing_returns" | "nothing_left_to_try" | "iteration_limit" | "budget_exhausted" | "user_stop") | null;
        };
        DocumentCard: {
            key: string;
            title: string;
            kind: string;
            status: "queued" | "fetching" | "reading" | "done" | "failed" | "skipped";
            progress: number;
            document_id?: string | null;
            url?: string | null;
            size_bytes?: number | null;
            pages?: number | null;
            tables: number;
            figures: number;
            files: string[];
            passages_kept: number;
            error?: string | null;
        };
        DocumentDetails: {
            document_id: string;
            filename: string;
            title: string;
            path: string | null;
            format: string;
            language: string;
            document_type: string;
            run_id: string;
            analyzed_at: string;
            published?: string | null;
            identity: components["schemas"]["DocumentIdentity"];
            degraded: boolean;
            claim_count: number;
            entity_count: number;
            tags: string[];
            copies: string[];
            summary: string;
            themes: components["schemas"]["Theme"][];
            warnings: string[];
            near_duplicates: components["schemas"]["NearDuplicate"][];
            run_dir: string;
            report_path: string;
        };
        DocumentIdentity: {
            title: string;
            identifier: string;
            authors: string[];
            organization: string;
            published?: string | null;
            parties: string[];
            amends: string[];
            replaces: string[];
            requires: string[];
            node_id: string;
        };
        DocumentsExhibit: {
            kind: "documents";
            cards: components["schemas"]["DocumentCard"][];
            passages: components["schemas"]["ShownPassage"][];
            paging: components["schemas"]["Paging"];
        };
        Downloads: {
            needed_mb: number;
            total_mb: number;
            received_mb: number;
        };
        EntityUse: {
            document_id: string;
            name: string;
        };
        FactPage: {
            facts: components["schemas"]["QuotedFact"][];
            total: number;
        };
        FileRead: {
            source: string;
            status: "read" | "failed" | "skipped";
            error: string | null;
        };
        Finding: {
            subtopic: string;
            subject: string;
            subject_found: boolean;
            value?: string | null;
            citations: number[];
            strength: number;
            queries: string[];
            is_step: boolean;
            leads: string[];
            within?: components["schemas"]["Scope"] | null;
        };
        Fork: {
            breakpoints?: string[];
            swaps?: components["schemas"]["Swap"][];
            paused: boolean;
            step: string;
        };
        Found: {
            merge_strategy: "rrf" | "interleave" | "union" | "weighted";
            queries: components["schemas"]["SearchResponse"][];
            sources: string[];
            named: components["schemas"]["SearchHit"][];
            cards: components["schemas"]["DocumentCard"][];
            additions: string[];
            documents_per_query: number;
        };
        Gap: {
            type: "MISSING_ENTITY" | "MISSING_RELATION" | "LOW_CONFIDENCE" | "STALE_DATA" | "CONFLICTING";
            target: string;
            description: string;
            importance: number;
            attempts: number;
            subjects: string[];
            leads: string[];
            queries: string[];
        };
        GraphEntity: {
            id: string;
            name: string;
            aliases: string[];
            type: string;
            theme?: string | null;
            only_in?: string | null;
            fact_count: number;
        };
        GraphExhibit: {
            kind: "graph";
            graph: components["schemas"]["GraphOverview"];
        };
        GraphOverview: {
            themes: components["schemas"]["GraphTheme"][];
            entities: components["schemas"]["GraphEntity"][];
            relations: components["schemas"]["GraphRelation"][];
            entity_count: number;
            complete: boolean;
        };
        GraphRelation: {
            source: string;
            type: string;
            target: string;
            negated: boolean;
            salience: number;
            fact_count: number;
        };
        GraphTheme: {
            id: string;
            name: string;
            members: string[];
        };
        HitsExhibit: {
            kind: "hits";
            found: components["schemas"]["Found"];
        };
        Intent: {
            type: string;
            entities: string[];
            aliases: {
                [key: string]: string[];
            };
            constraints: string[];
            subtopics: string[];
            category: string;
            current: boolean;
        };
        JoinedFact: {
            subject: string;
            predicate: string;
            object: string;
            negated: boolean;
            sources: number;
            confidence: number;
            places: components["schemas"]["Place"][];
        };
        LLMCallRecord: {
            call_id: string;
            timestamp: string;
            agent: string;
            step: string;
            provider: string;
            model: string;
            input_tokens: number;
            output_tokens: number;
            total_tokens: number;
            cache_read_tokens: number;
            cache_write_tokens: number;
            latency_ms: number;
            status: "success" | "retry" | "failed";
            retry_count: number;
            estimated_cost_usd: number | null;
            usage_estimated: boolean;
        };
        Limits: {
            documents: string[];
            tags: string[];
        };
        ListedDocument: {
            document_id: string;
            filename: string;
            title: string;
            path: string | null;
            format: string;
            language: string;
            document_type: string;
            run_id: string;
            analyzed_at: string;
            published?: string | null;
            identity: components["schemas"]["DocumentIdentity"];
            degraded: boolean;
            claim_count: number;
            entity_count: number;
            tags: string[];
            copies: string[];
            label: string;
        };
        LiveTable: {
            format_version: number;
            id: string;
            name: string;
            columns: components["schemas"]["ReviewColumn"][];
            documents: string[];
            tags: string[];
            rows: components["schemas"]["ReviewRow"][];
            pending: number;
            missing: string[];
            cost_usd: number | null;
            filling: boolean;
        };
        LoopView: {
            number: number;
            reason: string;
            steps: components["schemas"]["StepView"][];
            state?: components["schemas"]["ResearchState"] | null;
        };
        Mark: [
            number,
            number,
            "subject" | "object"
        ];
        Merge: {
            kind: "entity" | "claim";
            merged: string;
            into: string;
            reason: string;
        };
        MergeRequest: {
            entities: string[];
        };
        MergeStep: {
            id: string;
            rank: number;
            score: number;
            ranks: {
                [key: string]: number;
            };
        };
        MergesExhibit: {
            kind: "merges";
            figures: {
                [key: string]: number;
            };
            merges: components["schemas"]["Merge"][];
            disputes: components["schemas"]["ShownContradiction"][];
            facts: components["schemas"]["JoinedFact"][];
            paging: components["schemas"]["Paging"];
        };
        ModelCall: {
            name: string;
            agent: string;
            route: string;
            system: string;
            user: string;
            reply: string | null;
            error: string | null;
            attempts: components["schemas"]["LLMCallRecord"][];
        };
        ModuleChoice: {
            id: string;
            label: string;
            version: string;
            chosen: boolean;
            config_schema: {
                [key: string]: unknown;
            };
            defaults: {
                [key: string]: unknown;
            };
            config: {
                [key: string]: unknown;
            };
            secrets: {
                [key: string]: string;
            };
        };
        Move: {
            action: "done" | "search" | "entity" | "read" | "compute";
            about: string[];
            places: [
                string,
                number
            ][];
        };
        NearDuplicate: {
            document_id: string;
            level: "exact" | "content" | "structural" | "semantic" | "constellation";
            similarity: number;
        };
        PageBox: {
            left: number;
            top: number;
            width: number;
            height: number;
        };
        PageMarks: {
            page: number;
            page_count: number;
            aspect: number;
            boxes: components["schemas"]["PageBox"][];
        };
        PageSpan: {
            number: number;
            start: number;
            end: number;
        };
        Paging: {
            offset: number;
            size: number;
            total: number;
        };
        Place: {
            document_id: string;
            filename: string;
            section?: string | null;
            page?: number | null;
            start: number;
            end: number;
        };
        Problem: {
            cause: string;
            fix: string | null;
        };
        Prose: {
            tag: "p" | "h3" | "ul" | "ol" | "li" | "blockquote" | "strong" | "em" | "code" | "pre" | "table" | "thead" | "tbody" | "tr" | "th" | "td";
            children: (components["schemas"]["Prose"] | number | string)[];
        };
        Queries: {
            intent: components["schemas"]["Intent"];
            queries: string[];
            depth: number;
            breadth: boolean;
            sample: number;
            within: {
                [key: string]: components["schemas"]["Scope"];
            };
            move?: components["schemas"]["Move"] | null;
        };
        QueriesExhibit: {
            kind: "queries";
            plan: components["schemas"]["Queries"];
        };
        QuestionRequest: {
            breakpoints?: string[];
            swaps?: components["schemas"]["Swap"][];
            paused: boolean;
            question: string;
            sources?: string[];
            documents?: string[];
            tags?: string[];
            after?: string | null;
            before?: string | null;
            budget_usd?: number | null;
            max_iterations?: number | null;
        };
        QuotedFact: {
            id: string;
            subject: string;
            predicate: string;
            object: string;
            circumstances: string;
            caveats: string[];
            confidence: number;
            quote: string;
            marks: components["schemas"]["Mark"][];
            place: components["schemas"]["Place"];
        };
        Removal: {
            document_id: string;
            filename: string;
            purged: boolean;
            copy_of?: string | null;
            members: string[];
            missing: string[];
            runs_erased: string[];
            runs_stripped: string[];
        };
        Replay: {
            identical: boolean;
            comparisons: components["schemas"]["StepComparison"][];
        };
        ReplyRequest: {
            text: string | null;
        };
        ResearchState: {
            iteration: number;
            intent?: components["schemas"]["Intent"] | null;
            known: string[];
            gaps: components["schemas"]["Gap"][];
            confidence: number;
            coverage: number;
            decision?: components["schemas"]["Decision"] | null;
            asked: string[];
            moves: components["schemas"]["Move"][];
            attempts: {
                [key: string]: number;
            };
            novelty: number[];
            meanings: {
                [key: string]: string;
            };
            within: {
                [key: string]: components["schemas"]["Scope"];
            };
        };
        ReviewColumn: {
            heading: string;
            question: string;
        };
        ReviewRequest: {
            question: string;
            action: "confirm" | "correct" | "reset";
            answer?: string | null;
        };
        ReviewRow: {
            document_id: string;
            filename: string;
            cells: components["schemas"]["Cell"][];
        };
        RunDiff: {
            before: string;
            after: string;
            identical: boolean;
            manifest: components["schemas"]["Change"][];
            steps: components["schemas"]["Change"][];
            files: string[];
            claims_removed: string[];
            claims_added: string[];
            answer?: components["schemas"]["Change"] | null;
        };
        RunInfo: {
            run_id: string;
            kind: "analysis" | "research";
            title: string;
            document_id?: string | null;
            filename?: string | null;
            status: "running" | "interrupted" | "paused" | "completed" | "partial" | "failed";
            created_at: string;
            completed_at: string | null;
            latest: boolean;
            forked_from: string | null;
            forked_at: string | null;
            changes: string[];
            imported: boolean;
            stopped: boolean;
            answer: string | null;
            error: string | null;
            run_dir: string;
        };
        RunView: {
            run_id: string;
            kind: "analysis" | "research";
            title: string;
            document_id?: string | null;
            filename?: string | null;
            status: "running" | "interrupted" | "paused" | "completed" | "partial" | "failed";
            created_at: string;
            completed_at: string | null;
            latest: boolean;
            forked_from: string | null;
            forked_at: string | null;
            changes: string[];
            imported: boolean;
            stopped: boolean;
            answer: string | null;
            error: string | null;
            run_dir: string;
            live: boolean;
            stages: string[];
            loops: components["schemas"]["LoopView"][];
            sources: string[];
            max_iterations?: number | null;
            budget_usd?: number | null;
            cost_usd: number | null;
            breakpoints: string[];
            swaps: components["schemas"]["Swap"][];
            paused_at: string | null;
            prompt: components["schemas"]["UserPrompt"] | null;
            saved: components["schemas"]["SavedState"][];
            result?: components["schemas"]["AskResult"] | null;
            seq: number;
        };
        SavedState: {
            name: string;
            step: string;
            at: string;
        };
        Scope: {
            words: string;
            documents: string[];
        };
        SearchHit: {
            id: string;
            chunk_id: string;
            start: number;
            end: number;
            text: string;
            section?: string | null;
            page?: number | null;
            headings: string[];
            table_header: string;
            rows: string;
            caption: string;
            cells?: string | null;
            document_id: string;
            filename: string;
            title: string;
            score: number;
            reranker_score?: number | null;
            backend: string;
            original_score: number;
            connections: components["schemas"]["Connection"][];
            highlights: [
                number,
                number
            ][];
            metadata: {
                [key: string]: unknown;
            };
        };
        SearchResponse: {
            query: string;
            hits: components["schemas"]["SearchHit"][];
            backends: components["schemas"]["BackendResults"][];
            merge_log: components["schemas"]["MergeStep"][];
            warnings: string[];
        };
        Section: {
            title: string;
            level: number;
            start_position: number;
            end_position: number;
        };
        SheetExhibit: {
            kind: "sheet";
            figures: {
                [key: string]: string | number | boolean | null;
            };
            texts: {
                [key: string]: string;
            };
            tables: {
                [key: string]: number;
            };
            table: string | null;
            columns: string[];
            rows: components["schemas"]["SheetRow"][];
            paging: components["schemas"]["Paging"];
        };
        SheetRow: {
            cells: (string | number | boolean | null)[];
            place: components["schemas"]["Place"] | null;
        };
        ShownContradiction: {
            id: string;
            subject: string;
            kind: "value" | "temporal" | "negation";
            superseded: boolean;
            sides: components["schemas"]["QuotedFact"][];
        };
        ShownPassage: {
            id: string;
            place: components["schemas"]["Place"];
            text: string;
            score?: number | null;
            linked_by?: string | null;
            facts: components["schemas"]["QuotedFact"][];
        };
        ShownUpload: {
            format_version: number;
            id: string;
            name: string;
            path?: string | null;
            filename: string;
            added_at: string;
            status: "asking" | "waiting" | "running" | "paused" | "done" | "failed";
            sha256?: string | null;
            start_paused: boolean;
            document_id?: string | null;
            replaces?: string | null;
            run_id?: string | null;
            cause?: string | null;
            fix?: string | null;
            step?: string | null;
            progress: number;
            namesakes: string[];
            copy_of?: string | null;
            needs_password: boolean;
        };
        SplitRequest: {
            entity: string;
            uses: components["schemas"]["EntityUse"][];
        };
        Started: {
            run_id: string;
        };
        StateExhibit: {
            kind: "state";
            state: components["schemas"]["ResearchState"];
        };
        StateName: {
            name?: string | null;
        };
        StepComparison: {
            step: string;
            identical: boolean;
            recorded_hash?: string | null;
            new_hash?: string | null;
            reason?: string | null;
        };
        StepView: {
            name: string;
            stage: string;
            label: string;
            module: string;
            config: {
                [key: string]: unknown;
            };
            swapped: boolean;
            state: "waiting" | "paused" | "running" | "done" | "reused" | "failed";
            inputs: {
                [key: string]: string;
            };
            volume?: number | null;
            done: number;
            total?: number | null;
            seconds?: number | null;
            cost_usd: number | null;
            warnings: string[];
            errors: string[];
        };
        StoredTable: {
            format_version: number;
            id: string;
            name: string;
            columns: components["schemas"]["ReviewColumn"][];
            documents: string[];
            tags: string[];
        };
        Stretch: {
            title: string;
            filename: string;
            language: string;
            length: number;
            has_pages: boolean;
            sections: components["schemas"]["Section"][];
            pages: components["schemas"]["PageSpan"][];
            start: number;
            end: number;
            blocks: components["schemas"]["TextBlock"][];
            facts: components["schemas"]["QuotedFact"][];
            found: [
                number,
                number
            ][];
            is_outdated: boolean;
        };
        Swap: {
            stage: string;
            module?: string | null;
            config: {
                [key: string]: unknown;
            };
        };
        TableDefinition: {
            name: string;
            questions: (string | components["schemas"]["ReviewColumn"])[];
            documents?: string[];
            tags?: string[];
        };
        TableEstimate: {
            cells: number;
            model: string;
            calls: number;
            input_tokens: number;
            output_tokens: number;
            cost_usd: number | null;
        };
        TextBlock: {
            kind: "heading" | "paragraph" | "list_item" | "caption" | "footnote" | "code" | "table" | "image";
            start: number;
            text: string;
        };
        Theme: {
            name: string;
            description: string;
            relevance_score: number;
            community_id?: string | null;
        };
        TurnRequest: {
            question: string;
            corrects?: number | null;
        };
        TurnView: {
            typed: string;
            question: string;
            run_id?: string | null;
            rewriting_cost_usd: number | null;
            result: components["schemas"]["AskResult"] | null;
            prose: (components["schemas"]["Prose"] | number | string)[];
        };
        UploadAnswer: {
            replaces?: string | null;
            password?: string | null;
        };
        Uploaded: {
            run_id: string;
            documents: components["schemas"]["UploadedDocument"][];
        };
        UploadedDocument: {
            name: string;
            run_id?: string | null;
            error?: string | null;
        };
        UserPrompt: {
            kind: "question" | "budget";
            text: string;
            options: string[];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    about: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["About"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_documents: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ListedDocument"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_document: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                document_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DocumentDetails"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    remove_document: {
        parameters: {
            query?: {
                purge?: boolean;
            };
            header?: never;
            path: {
                document_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Removal"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    search_passages: {
        parameters: {
            query: {
                q: string;
                k?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SearchResponse"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_contradictions: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ShownContradiction"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    check_progress: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CheckProgress"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_conversations: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConversationInfo"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    start_conversation: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Limits"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConversationView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_conversation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConversationView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_conversation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    change_conversation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ConversationChange"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ask_in_conversation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TurnRequest"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Started"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_suggestions: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": string[];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_downloads: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Downloads"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_graph: {
        parameters: {
            query?: {
                limit?: number;
                around?: string | null;
                path?: string[] | null;
                hide?: string[] | null;
                find?: string | null;
                themes?: boolean;
                document?: string | null;
                after?: string | null;
                before?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["GraphOverview"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_themes: {
        parameters: {
            query?: {
                document?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["GraphTheme"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_facts: {
        parameters: {
            query: {
                entity: string[];
                offset?: number;
                limit?: number;
                document?: string | null;
                after?: string | null;
                before?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FactPage"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_timeline: {
        parameters: {
            query: {
                entity: string;
                document?: string | null;
                after?: string | null;
                before?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Dated"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_uses: {
        parameters: {
            query: {
                entity: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EntityUse"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    merge_entities: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MergeRequest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Decided"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    split_entity: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SplitRequest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Decided"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_report: {
        parameters: {
            query?: {
                document?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/html": string;
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/html": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_uploads: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ShownUpload"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_upload: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "multipart/form-data": components["schemas"]["Body_add_upload"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ShownUpload"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    answer_upload: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                upload_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["UploadAnswer"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    dismiss_upload: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                upload_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    analyze: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "multipart/form-data": components["schemas"]["Body_analyze"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Uploaded"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_text: {
        parameters: {
            query?: {
                start?: number;
                end?: number;
                q?: string;
                run?: string | null;
            };
            header?: never;
            path: {
                document_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Stretch"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_page: {
        parameters: {
            query?: {
                run?: string | null;
            };
            header?: never;
            path: {
                page: number;
                document_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "image/png": unknown;
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_page_marks: {
        parameters: {
            query?: {
                start?: number;
                end?: number;
                run?: string | null;
            };
            header?: never;
            path: {
                page: number;
                document_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PageMarks"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_runs: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunInfo"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_run: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunView"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    watch_run: {
        parameters: {
            query?: {
                after?: number;
            };
            header?: {
                "last-event-id"?: number;
            };
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/event-stream": unknown;
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_value: {
        parameters: {
            query?: {
                offset?: number;
                find?: string;
                table?: string | null;
            };
            header?: never;
            path: {
                run_id: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["QueriesExhibit"] | components["schemas"]["HitsExhibit"] | components["schemas"]["DocumentsExhibit"] | components["schemas"]["ClaimsExhibit"] | components["schemas"]["MergesExhibit"] | components["schemas"]["GraphExhibit"] | components["schemas"]["AnswerExhibit"] | components["schemas"]["StateExhibit"] | components["schemas"]["SheetExhibit"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_value_facts: {
        parameters: {
            query: {
                entity: string[];
                offset?: number;
                limit?: number;
            };
            header?: never;
            path: {
                run_id: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FactPage"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_passage: {
        parameters: {
            query: {
                id: string;
            };
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Place"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_calls: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                step: string;
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelCall"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_modules: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                stage: string;
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModuleChoice"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    compare_runs: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
                other: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunDiff"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    export: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/zip": unknown;
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ask: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["QuestionRequest"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Started"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    import_file: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "multipart/form-data": components["schemas"]["Body_import_file"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Started"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    work_control: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                control: "resume" | "step" | "pause" | "stop" | "restart_loop";
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    set_breakpoints: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Breakpoints"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    swap: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Swap"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Swap"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    save_state: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["StateName"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedState"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    reply: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReplyRequest"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    fork: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Fork"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Started"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    replay: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                run_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Replay"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_column_sets: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: components["schemas"]["ReviewColumn"][];
                    };
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    read_columns: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "multipart/form-data": components["schemas"]["Body_read_columns"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewColumn"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_tables: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StoredTable"][];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_table: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TableDefinition"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StoredTable"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_table: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                table_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LiveTable"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    change_table: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                table_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TableDefinition"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StoredTable"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_table: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                table_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    estimate_table: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                table_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TableEstimate"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    fill_table: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                table_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": unknown;
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    stop_filling: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                table_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    export_table: {
        parameters: {
            query?: {
                format?: "xlsx" | "csv";
            };
            header?: never;
            path: {
                table_id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    review_cell: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                document_id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReviewRequest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Cell"];
                };
            };
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
