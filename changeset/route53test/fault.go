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

// Inject calls decide before each later request, to choose its fault. Use this
// when one of the [Fault] constants is the failure that you want. A nil decide
// stops the faults. decide may call the server's methods, for instance to edit a
// zone between two batches. Concurrent requests call it concurrently.
func (s *Server) Inject(decide func(Request) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conditions.inject = decide
}

// Refuse calls decide before each later request, to choose an error to send in
// reply. Use this when you need an error of your own, such as a
// *types.InvalidChangeBatch for a rule that the server lacks. If decide returns nil,
// the request is handled as usual. A nil decide stops the rejections. It runs after
// the function of [Server.Inject], unless that has rejected the request.
func (s *Server) Refuse(decide func(Request) smithy.APIError) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conditions.reject = decide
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
	reject  func(Request) smithy.APIError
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
	rejection := fault.rejection(r.Operation)
	if rejection == nil && c.reject != nil {
		rejection = c.reject(r.clone())
	}
	return fault, rejection
}

// delay waits for d. If the server is closed first, it ends the request.
func (s *Server) delay(d time.Duration) {
	if d <= 0 {
		return
	}
	select {
	case <-time.After(d):
	case <-s.closed:
		dropConnection()
	}
}

// rejection returns the error that the fault sends instead of handling op, or nil.
func (f Fault) rejection(op Operation) smithy.APIError {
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
