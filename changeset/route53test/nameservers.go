package route53test

import "fmt"

const delegationSetPrefix = "/delegationset/"

// exampleServers are the ones that AWS's documentation uses as examples. Any
// number of zones have them, so a delegation to them is never refused.
var exampleServers = serversFrom(2048)

// serversFrom returns four name servers. Route 53's own have numbers below 2048.
func serversFrom(first int) []string {
	var servers []string
	for i, suffix := range []string{"com", "net", "org", "co.uk"} {
		servers = append(servers, fmt.Sprintf("ns-%d.awsdns-%d.%s", first+i, 64+i, suffix))
	}
	return servers
}

// nextServers returns four name servers that no zone has had. They are numbered
// well past the examples, so that a test does not name one by chance.
func (s *Server) nextServers() []string { return serversFrom(7000 + len(s.serverZones)) }

// lameServer reports whether server was made for a zone that is not child, or is gone.
func (s *Server) lameServer(server, child string) bool {
	id, known := s.serverZones[server]
	z := s.zones[id]
	return known && (z == nil || z.Name() != child)
}
