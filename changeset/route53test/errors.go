package route53test

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/internal/strictzone"
)

// errorStatus has the codes that are not sent as HTTP 400.
var errorStatus = map[string]int{
	"AccessDenied":               http.StatusForbidden,
	"NoSuchChange":               http.StatusNotFound,
	"NoSuchHealthCheck":          http.StatusNotFound,
	"NoSuchHostedZone":           http.StatusNotFound,
	"UnknownOperationException":  http.StatusNotFound,
	"HostedZoneAlreadyExists":    http.StatusConflict,
	"VPCAssociationNotFound":     http.StatusNotFound,
	"HealthCheckAlreadyExists":   http.StatusConflict,
	"HealthCheckVersionMismatch": http.StatusConflict,
	codeProtectionExists:         http.StatusConflict,
	"ServiceUnavailable":         http.StatusServiceUnavailable,
	"InternalFailure":            http.StatusInternalServerError,
}

func apiError(code, message string) smithy.APIError {
	return &smithy.GenericAPIError{Code: code, Message: message}
}

func invalidInput(message string) smithy.APIError {
	return &types.InvalidInput{Message: &message}
}

// sdkError returns a rejection as the SDK's client would.
func sdkError(rejection *strictzone.Error) smithy.APIError {
	message := rejection.Message()
	switch rejection.Code {
	case strictzone.CodeInvalidChangeBatch:
		return &types.InvalidChangeBatch{Message: &message}
	case strictzone.CodeNoSuchHealthCheck:
		return &types.NoSuchHealthCheck{Message: &message}
	default:
		return invalidInput(message)
	}
}

func unknownOperation(what string) smithy.APIError {
	return apiError("UnknownOperationException", "This endpoint does not have "+what)
}

// checkCount rejects a list that is empty or longer than limit.
func checkCount(element string, n, limit int) smithy.APIError {
	if n < 1 || n > limit {
		return invalidInput(fmt.Sprintf("Invalid XML ; The element '%s' must have 1 to %d members, not %d.", element, limit, n))
	}
	return nil
}

// protectionsError is a rejection that lists the failing entries.
type protectionsError struct {
	smithy.APIError
	entries []types.ProtectionError
}

type errorReply struct {
	Type      string                   `xml:"Error>Type"`
	Code      string                   `xml:"Error>Code"`
	Message   string                   `xml:"Error>Message"`
	Entries   *[]types.ProtectionError `xml:"Error>Errors>ProtectionError"`
	RequestID string                   `xml:"RequestId"`
}

// faultsReply is the service's other way to reject a batch.
type faultsReply struct {
	XMLName   xml.Name `xml:"https://route53.amazonaws.com/doc/2013-04-01/ InvalidChangeBatch"`
	Messages  []string `xml:"Messages>Message"`
	RequestID string   `xml:"RequestId"`
}

func writeError(w http.ResponseWriter, err smithy.APIError) {
	if batch, ok := err.(*types.InvalidChangeBatch); ok && len(batch.Messages) > 0 {
		doc := faultsReply{Messages: batch.Messages, RequestID: w.Header().Get(requestIDHeader)}
		writeXML(w, http.StatusBadRequest, func(e *xml.Encoder) error { return e.Encode(doc) })
		return
	}
	status := cmp.Or(errorStatus[err.ErrorCode()], http.StatusBadRequest)
	doc := errorReply{Type: "Sender", Code: err.ErrorCode(), Message: err.ErrorMessage(), RequestID: w.Header().Get(requestIDHeader)}
	if status >= http.StatusInternalServerError {
		doc.Type = "Receiver"
	}
	if batch, ok := err.(protectionsError); ok {
		doc.Entries = &batch.entries
	}
	writeXML(w, status, func(e *xml.Encoder) error { return e.EncodeElement(doc, root("Error")) })
}
