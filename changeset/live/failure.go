package live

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

// This file tells the service's errors apart.

// errorCode returns the service's code for err, or "" if it has none.
func errorCode(err error) string {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return api.ErrorCode()
	}
	return ""
}

// httpStatus returns the status of the reply behind err, or 0 if there was none.
func httpStatus(err error) int {
	if reply, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && reply.Response != nil && reply.Response.Response != nil {
		return reply.HTTPStatusCode()
	}
	return 0
}

func isThrottle(err error) bool {
	return retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool()
}

func denied(err error) bool { return strings.HasPrefix(errorCode(err), "AccessDenied") }

func isGone(err error) bool { return errorCode(err) == "NoSuchHostedZone" }

// unavailable reports whether the caller may not use an operation, or the endpoint lacks it.
func unavailable(err error) bool {
	lacking := []int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}
	return denied(err) || slices.Contains(lacking, httpStatus(err)) && !isGone(err)
}

// refused reports whether the service found fault with a batch's content.
func refused(err error) bool {
	return slices.Contains([]string{"InvalidChangeBatch", "InvalidInput", "NoSuchHealthCheck"}, errorCode(err))
}

// turnedDown reports whether the service will not have a batch as it is. A part of the
// batch may be the cause, since an IAM condition can name a record.
func turnedDown(err error) bool { return refused(err) || denied(err) }

// mismatched reports whether a refusal says that a set was not as the batch expected.
func mismatched(err error) bool {
	return refused(err) && slices.ContainsFunc(messages(err), func(m string) bool {
		return strings.Contains(m, "but it already exists") || strings.Contains(m, "Tried to delete")
	})
}

// messages returns what the service said.
func messages(err error) []string {
	if invalid, ok := errors.AsType[*types.InvalidChangeBatch](err); ok && len(invalid.Messages) > 0 {
		return invalid.Messages
	}
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return []string{api.ErrorMessage()}
	}
	return nil
}

// explained adds the faults that the SDK's error text leaves out.
func explained(err error) error {
	if invalid, ok := errors.AsType[*types.InvalidChangeBatch](err); ok && len(invalid.Messages) > 0 {
		return fmt.Errorf("%w: %s", err, strings.Join(invalid.Messages, "; "))
	}
	return err
}
