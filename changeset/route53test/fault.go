package route53test

import (
	"time"

	"github.com/aws/smithy-go"
)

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
	s.conditions.inject = decide
}

// Refuse has decide choose an error of the test's own for each later request,
// such as a *types.InvalidChangeBatch for a rule that the server lacks. A request
// for which it returns nil is handled as usual; a nil decide stops the refusals.
// It is called as Inject's function is, after it, unless that refused the request.
func (s *Server) Refuse(decide func(Request) smithy.APIError) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conditions.refuse = decide
}

// SetLatency makes each later request take d longer: half before it is handled
// and half after. Concurrent requests wait side by side. A request whose client
// gives up on the way is handled all the same.
func (s *Server) SetLatency(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conditions.latency = d
}

// conditions are what a test has arranged for requests to meet.
type conditions struct {
	inject  func(Request) Fault
	refuse  func(Request) smithy.APIError
	latency time.Duration
}

func (s *Server) currentConditions() conditions {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conditions
}

// decide returns a request's fault, and the error to send instead of handling it, if any.
func (c conditions) decide(r Request) (Fault, smithy.APIError) {
	fault := NoFault
	if c.inject != nil {
		fault = c.inject(r.clone())
	}
	refusal := fault.refusal(r.Operation)
	if refusal == nil && c.refuse != nil {
		refusal = c.refuse(r.clone())
	}
	return fault, refusal
}

// travel waits for d. If the server is closed first, it ends the request.
func (s *Server) travel(d time.Duration) {
	if d <= 0 {
		return
	}
	select {
	case <-time.After(d):
	case <-s.closed:
		dropConnection()
	}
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
		return apiError("AccessDenied", "User: arn:aws:iam::"+accountID+":user/test is not authorized to perform: route53:"+string(op))
	case Unsupported:
		return unknownOperation(string(op))
	default:
		return apiError("InternalFailure", "The request processing has failed because of an unknown error.")
	}
}
