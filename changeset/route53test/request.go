package route53test

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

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
	OpListResourceRecordSets             Operation = "ListResourceRecordSets"
	OpChangeResourceRecordSets           Operation = "ChangeResourceRecordSets"
	OpGetChange                          Operation = "GetChange"
	OpChangeTagsForResource              Operation = "ChangeTagsForResource"
	OpListTagsForResource                Operation = "ListTagsForResource"
	OpListTagsForResources               Operation = "ListTagsForResources"
	OpCreateResourceRecordSetProtections Operation = "CreateResourceRecordSetProtections"
	OpListResourceRecordSetProtections   Operation = "ListResourceRecordSetProtections"
	OpDeleteResourceRecordSetProtections Operation = "DeleteResourceRecordSetProtections"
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
// handled. Refused and faulted ones are included.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	var requests []Request
	for _, r := range s.requests {
		requests = append(requests, r.clone())
	}
	return requests
}

// A Fault is a way for a request to go wrong. Only NoFault and LostReply let
// the request be handled.
type Fault int

const (
	// NoFault handles the request as usual.
	NoFault Fault = iota
	// Throttling is the reply to an account over its rate. The SDK retries it.
	Throttling
	// PriorRequestNotComplete is the reply from a busy zone. The SDK retries it.
	PriorRequestNotComplete
	// InternalError is HTTP 500. The SDK retries it.
	InternalError
	// LostReply handles the request and then drops the connection. The SDK
	// retries it, and so sends a committed batch again.
	LostReply
	// AccessDenied is HTTP 403, as from an IAM policy.
	AccessDenied
	// Unsupported is HTTP 404 UnknownOperationException, as from an endpoint
	// that lacks the operation.
	Unsupported
)

// Inject has decide choose the fault for each later request, before it is
// handled; nil stops that. decide may call the server's methods, for instance
// to edit a zone between two batches. Concurrent requests call it concurrently.
func (s *Server) Inject(decide func(Request) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inject = decide
}

func (s *Server) faultFor(r Request) Fault {
	s.mu.Lock()
	decide := s.inject
	s.mu.Unlock()
	if decide == nil {
		return NoFault
	}
	return decide(r.clone())
}

// refusal returns the error that the fault sends instead of handling op, or nil.
func (f Fault) refusal(op Operation) smithy.APIError {
	switch f {
	case NoFault, LostReply:
		return nil
	case Throttling:
		return apiError("Throttling", "Rate exceeded")
	case PriorRequestNotComplete:
		return apiError("PriorRequestNotComplete", "The request was rejected because Route 53 was still processing a prior request.")
	case AccessDenied:
		return apiError("AccessDenied", "User: arn:aws:iam::123456789012:user/test is not authorized to perform: route53:"+string(op))
	case Unsupported:
		return unknownOperation(string(op))
	default:
		return apiError("InternalFailure", "The request processing has failed because of an unknown error.")
	}
}
