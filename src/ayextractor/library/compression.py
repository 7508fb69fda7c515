"""The index's records, deflated against the words that all of them share."""

import zlib

from pydantic import BaseModel
from pydantic_core import to_json

SHARED_WORDS = (
    b" which would their there have been will shall with from that this were was are not for and"
    b' of the in the to the ,"is_literal":true,"layer":3,"value":{"attribute":"","number":'
    b',"unit":"","temporal_scope":{"type":"point","range","raw_expression":"","modality":"required"'
    b'"possible","negated":true,"qualifiers":{"time":"condition":"","links":[{"relation":"'
    b'{"id":"passage_00","chunk_id":"chunk_00","text":"","headings":["'
    b'{"key":"","kind":"full","ties":["","short_forms":["","home":"'
    b'{"id":"edge_","source":"","relation_type":"","target":"","origin":"resolved",'
    b'"original_forms":[""]}{"id":"","claim_ids":["c_","c_"],"confidence":0.9,"salience":0.'
    b',"occurrence_count":2,"canonical_name":"","aliases":["","steady_type":true,'
    b'"consolidated_attributes":{"profile_text":": linked to "organization","location",'
    b'{"document_id":"20","filename":".pdf","section":null,"claim":{"id":"c_","subject":"The ",'
    b'"predicate":"","object":"the ","confidence":0.8,"evidence":{"start":,"end":,"quote":"The '
    b'.","page":1,"document_id":"20"},"verb":"be","subject_entity":{"name":"","entity_type":'
    b'"person","proper":true,"start":,"end":},"object_entity":{"name":"","entity_type":"concept",'
    b'"local":true,"start":,"end":}}}'
)
WINDOW = -12
"""Raw deflate with a 4 kB window, which is quicker to set up than the usual one."""


def packed(*records: BaseModel | str) -> bytes:
    """A line of JSON for each."""
    lines = (
        to_json(each)
        if isinstance(each, str)
        else each.model_dump_json(exclude_defaults=True).encode()
        for each in records
    )
    packer = zlib.compressobj(wbits=WINDOW, memLevel=5, zdict=SHARED_WORDS)
    return packer.compress(b"\n".join(lines)) + packer.flush()


def unpacked(data: bytes) -> bytes:
    return zlib.decompressobj(WINDOW, SHARED_WORDS).decompress(data)
