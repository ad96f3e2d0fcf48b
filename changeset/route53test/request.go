package route53test

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/strictzone"
)

// An Operation is the name of a Route 53 API action.
type Operation string

// The operations that the server has.
const (
	OpCreateHostedZone                   Operation = "CreateHostedZone"
	OpGetHostedZone                      Operation = "GetHostedZone"
	OpGetHostedZoneLimit                 Operation = "GetHostedZoneLimit"
	OpListHostedZones                    Operation = "ListHostedZones"
	OpListHostedZonesByName              Operation = "ListHostedZonesByName"
	OpDeleteHostedZone                   Operation = "DeleteHostedZone"
	OpListHostedZonesByVPC               Operation = "ListHostedZonesByVPC"
	OpUpdateHostedZoneComment            Operation = "UpdateHostedZoneComment"
	OpUpdateHostedZoneFeatures           Operation = "UpdateHostedZoneFeatures"
	OpAssociateVPCWithHostedZone         Operation = "AssociateVPCWithHostedZone"
	OpDisassociateVPCFromHostedZone      Operation = "DisassociateVPCFromHostedZone"
	OpGetDNSSEC                          Operation = "GetDNSSEC"
	OpListResourceRecordSets             Operation = "ListResourceRecordSets"
	OpChangeResourceRecordSets           Operation = "ChangeResourceRecordSets"
	OpGetChange                          Operation = "GetChange"
	OpChangeTagsForResource              Operation = "ChangeTagsForResource"
	OpListTagsForResource                Operation = "ListTagsForResource"
	OpListTagsForResources               Operation = "ListTagsForResources"
	OpCreateResourceRecordSetProtections Operation = "CreateResourceRecordSetProtections"
	OpListResourceRecordSetProtections   Operation = "ListResourceRecordSetProtections"
	OpDeleteResourceRecordSetProtections Operation = "DeleteResourceRecordSetProtections"
	OpCreateHealthCheck                  Operation = "CreateHealthCheck"
	OpGetHealthCheck                     Operation = "GetHealthCheck"
	OpListHealthChecks                   Operation = "ListHealthChecks"
	OpUpdateHealthCheck                  Operation = "UpdateHealthCheck"
	OpDeleteHealthCheck                  Operation = "DeleteHealthCheck"
)

// A Request is one HTTP request. Each of a client's retries is another.
type Request struct {
	Operation Operation
	// ZoneID is the zone in the request's path, if any.
	ZoneID string
	// Batch is the batch of a ChangeResourceRecordSets request, as sent.
	Batch types.ChangeBatch
	// Committed reports that the request was a write and took effect, whether
	// or not the client got the reply.
	Committed bool
}

func (r Request) clone() Request {
	if r.Batch.Comment != nil {
		r.Batch.Comment = new(*r.Batch.Comment)
	}
	r.Batch.Changes = slices.Clone(r.Batch.Changes)
	for i, c := range r.Batch.Changes {
		if c.ResourceRecordSet != nil {
			r.Batch.Changes[i].ResourceRecordSet = new(strictzone.Clone(*c.ResourceRecordSet))
		}
	}
	return r
}

// Requests returns copies of the requests so far, in the order they were
// handled. Rejected and faulted ones are included.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	var requests []Request
	for _, r := range s.requests {
		requests = append(requests, r.clone())
	}
	return requests
}
