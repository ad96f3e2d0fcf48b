package plan

// ServiceTTL is the TTL that Route 53 gives an alias to a load balancer. Those of other AWS
// services are taken to be the same.
const ServiceTTL = 60
