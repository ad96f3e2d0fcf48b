package route53test

import (
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/strictzone"
)

const delegationSetPrefix = "/delegationset/"

// exampleServers are the ones that AWS's documentation uses as examples. Any
// number of zones have them, so a delegation to them is never rejected.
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

// apexServers returns the values of the zone's apex NS, in the form of a delegation set.
func (z *zone) apexServers() []string {
	var servers []string
	apexNS := z.List(strictzone.Group{Name: z.Name(), Type: types.RRTypeNs}, "", 1)[0] // it cannot be deleted
	for _, r := range apexNS.ResourceRecords {
		servers = append(servers, strings.TrimSuffix(aws.ToString(r.Value), "."))
	}
	return servers
}

// lameServer reports whether server was made for a zone that is not child, or is gone.
func (s *Server) lameServer(server, child string) bool {
	id, known := s.serverZones[server]
	z := s.zones[id]
	return known && (z == nil || z.Name() != child)
}
