# Hosted zone: public
Origin: example.com
ResourceRecordSets:
- {Name: www, Type: A, TTL: 300, ResourceRecords: [192.0.2.1]}
