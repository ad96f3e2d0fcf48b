package service

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// A Kind is a class of errors that call for the same response.
type Kind uint8

// The kinds of error.
const (
	Other       Kind = iota // no error, or one of no other kind, such as HTTP 500
	Conflict                // a record set is not as a DELETE or a CREATE expected
	Invalid                 // Route 53 finds another fault in the request
	Quota                   // the zone cannot hold more record sets
	Denied                  // IAM denies the request, perhaps because of one record set
	Throttled               // the same request may be sent again later
	NoZone                  // the hosted zone does not exist
	Unsupported             // the client or the endpoint lacks the operation
	LostReply               // nothing came back from Route 53
)

// KindOf returns the kind of an error from this package or from the SDK.
func KindOf(err error) Kind {
	if err == nil {
		return Other
	}
	code, status := Code(err), httpStatus(err)
	switch {
	case code == "InvalidChangeBatch", code == "InvalidInput", code == "NoSuchHealthCheck":
		return kindOfFaults(Messages(err))
	case code == "NoSuchHostedZone":
		return NoZone
	case strings.HasPrefix(code, "AccessDenied"):
		return Denied
	case retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool():
		return Throttled
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, status == http.StatusNotImplemented:
		return Unsupported
	case errors.Is(err, errors.ErrUnsupported):
		return Unsupported
	case code == "" && status == 0:
		return LostReply
	}
	return Other
}

func kindOfFaults(messages []string) Kind {
	switch {
	case says(messages, "but it already exists"), says(messages, "Tried to delete"):
		return Conflict
	case says(messages, "MAX_RRSETS_BY_ZONE"):
		return Quota
	}
	return Invalid
}

func says(messages []string, phrase string) bool {
	return slices.ContainsFunc(messages, func(m string) bool { return strings.Contains(withoutComments(m), phrase) })
}

// IsInvalidBatch reports whether Route 53 found fault with the content of a request.
func (k Kind) IsInvalidBatch() bool { return k == Conflict || k == Invalid || k == Quota }

// IsRejection reports whether a batch failed for a cause that may lie in only a part of it.
// That includes a denial, since an IAM condition can name a record.
func (k Kind) IsRejection() bool { return k.IsInvalidBatch() || k == Denied }

// IsUnavailable reports whether this caller cannot use the operation at all.
func (k Kind) IsUnavailable() bool { return k == Denied || k == Unsupported }

// Code returns Route 53's code for an error, or "" if it has none.
func Code(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode()
	}
	return ""
}

// Messages returns what Route 53 said in an error.
func Messages(err error) []string {
	if invalid, ok := errors.AsType[*types.InvalidChangeBatch](err); ok && len(invalid.Messages) > 0 {
		return invalid.Messages
	}
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return []string{api.ErrorMessage()}
	}
	return nil
}

// BlamesAlias reports whether Route 53 has rejected a removal because an alias points at it.
// It does that only under a guardrail, which its message names.
func BlamesAlias(err error) bool {
	return says(Messages(err), string(types.ChangeGuardrailNameAliasTargetCheck))
}

// withMessages adds the messages that the SDK leaves out of an error's text.
func withMessages(err error) error {
	if invalid, ok := errors.AsType[*types.InvalidChangeBatch](err); ok && len(invalid.Messages) > 0 {
		return fmt.Errorf("%w: %s", err, strings.Join(invalid.Messages, "; "))
	}
	return err
}

// httpStatus returns the status of the reply behind an error, or 0 if there was none.
func httpStatus(err error) int {
	if reply, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && reply.Response != nil && reply.Response.Response != nil {
		return reply.HTTPStatusCode()
	}
	return 0
}
