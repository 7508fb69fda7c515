# Servers for the back ends of docs/back-ends.md. Start only those that you want:
#
#   STORE_PASSWORD=... docker compose up -d qdrant neo4j
#
# They can be reached from this machine only.
name: ayextractor

services:
  chroma:
    image: chromadb/chroma:1.5.9
    ports: ["127.0.0.1:8000:8000"]
    environment:
      ANONYMIZED_TELEMETRY: "False"
    volumes: ["chroma:/data"]

  qdrant:
    image: qdrant/qdrant:latest
    ports: ["127.0.0.1:6333:6333"]
    environment:
      QDRANT__SERVICE__API_KEY: &password ${STORE_PASSWORD:?choose a password of 16 or more letters and digits}
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]

  neo4j:
    image: neo4j:5.26-community
    ports: ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    environment:
      NEO4J_AUTH: neo4j/${STORE_PASSWORD}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    volumes: ["neo4j:/data"]

  arangodb:
    image: arangodb:3.12
    ports: ["127.0.0.1:8529:8529"]
    environment:
      ARANGO_ROOT_PASSWORD: *password
    volumes: ["arangodb:/var/lib/arangodb3"]

  valkey:
    image: valkey/valkey:9.1
    command: ["valkey-server", "--appendonly", "yes", "--requirepass", *password]
    ports: ["127.0.0.1:6379:6379"]
    volumes: ["valkey:/data"]

  meilisearch:
    image: getmeili/meilisearch:v1.5
    ports: ["127.0.0.1:7700:7700"]
    environment:
      MEILI_MASTER_KEY: *password
      MEILI_NO_ANALYTICS: "true"
    volumes: ["meilisearch:/meili_data"]

  # Make the bucket once:
  #   echo "s3.bucket.create -name documents" | docker compose exec -T seaweedfs weed shell
  seaweedfs:
    image: chrislusf/seaweedfs:4.18
    command: ["server", "-s3", "-dir=/data", "-ip.bind=0.0.0.0", "-master.telemetry=false"]
    ports: ["127.0.0.1:8333:8333"]
    environment:
      AWS_ACCESS_KEY_ID: ayextractor
      AWS_SECRET_ACCESS_KEY: *password
    volumes: ["seaweedfs:/data"]

volumes:
  chroma:
  qdrant:
  neo4j:
  arangodb:
  valkey:
  meilisearch:
  seaweedfs:
