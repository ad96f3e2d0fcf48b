package strictzone

import (
	"fmt"
	"strings"
)

// The service's error codes for a rejected batch.
const (
	CodeInvalidChangeBatch = "InvalidChangeBatch"
	CodeInvalidInput       = "InvalidInput"
	CodeNoSuchHealthCheck  = "NoSuchHealthCheck"
)

// Error is a rejection, with the service's code and one message for each fault.
type Error struct {
	Code     string
	Messages []string
}

// Message joins the messages as the service does.
func (e *Error) Message() string {
	text := strings.Join(e.Messages, ", ")
	if e.Code == CodeInvalidChangeBatch {
		return "[" + text + "]"
	}
	return text
}

func (e *Error) Error() string { return e.Code + ": " + e.Message() }

func rejection(code string, messages ...string) *Error {
	return &Error{Code: code, Messages: messages}
}

// NoSuchHealthCheck is the rejection of a health check's ID.
func NoSuchHealthCheck(id string) *Error {
	return rejection(CodeNoSuchHealthCheck, "A health check with id "+id+" does not exist.")
}

// schemaError formats the message for a fault as the service's XML validator does.
func schemaError(value, facet, typ string) *Error {
	return rejection(CodeInvalidInput, fmt.Sprintf(
		"Invalid XML ; Value '%s' is not facet-valid with respect to %s for type '%s'.", value, facet, typ))
}

func incompleteError(element string) *Error {
	return rejection(CodeInvalidInput, "Invalid XML ; The content of element '"+element+"' is not complete.")
}

// fatal formats the message for a syntax fault, given as "CODE (text)", in a name or value. The
// text is the input that caused it or, for some codes, a further explanation.
func fatal(fault, text string) string {
	return "FATAL problem: " + fault + " encountered with '" + text + "'"
}
