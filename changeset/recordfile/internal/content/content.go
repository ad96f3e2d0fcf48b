// Package content holds what the formats have in common: a file's text, the comments of an
// export, and the record sets that a reader returns.
package content

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/diag"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/limit"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/textfile"
	"github.com/r53plan/r53plan/normalize"
)

// Records is what a reader finds in a file. If there are Errors, only Zone is meaningful.
type Records struct {
	Sets      []types.ResourceRecordSet
	Positions []diag.Position // where each of Sets starts
	Zone      normalize.Name  // the zone that the file says it is for, or zero
	Partial   bool            // a field says that the zone has other record sets too
	Warnings  []*diag.Error
	Errors    []*diag.Error
}

// ReadText returns at most maxBytes of valid UTF-8, in which every line break is \n.
func ReadText(r io.Reader, maxBytes int64) (string, error) {
	data, err := textfile.Read(r, maxBytes, limit.ErrBytes)
	if err != nil {
		return "", err
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	return text, checkText(text)
}

func checkText(text string) error {
	// U+FFFD is rejected too, because a decoder leaves it where it lost a character.
	if !utf8.ValidString(text) || strings.Contains(text, "\ufffd") {
		at := strings.IndexRune(text, utf8.RuneError)
		column := at - strings.LastIndexByte(text[:at], '\n')
		return diag.AtLine(diag.LineAt(text, at), "byte %d of the line is invalid UTF-8 or a damaged character; save the file as UTF-8", column)
	}
	if at := strings.IndexByte(text, 0); at >= 0 {
		return diag.AtLine(diag.LineAt(text, at), "a NUL byte: this is not text, or is UTF-16 with no byte-order mark; save the file as UTF-8")
	}
	switch trimmed := strings.TrimSpace(text); {
	case trimmed == "":
		return diag.ErrEmpty
	case strings.HasPrefix(trimmed, "```"):
		return diag.AtLine(diag.LineAt(text, strings.IndexByte(text, '`')), "a Markdown code fence; remove the lines that start with ```")
	}
	return nil
}

// Extend adds a zero element to list and returns it. It doubles the capacity, where append
// would copy a long list of record sets five times over.
func Extend[T any](list *[]T) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = slices.Grow(*list, n+1)
	}
	*list = (*list)[:n+1]
	return &(*list)[n]
}

// FindSOA returns the first SOA among sets, or nil.
func FindSOA(sets []types.ResourceRecordSet) *types.ResourceRecordSet {
	for i := range sets {
		if normalize.Type(sets[i].Type) == types.RRTypeSoa {
			return &sets[i]
		}
	}
	return nil
}

// CanonicalValues returns the values of s in canonical form and sorted, so that equal zones
// give equal files. A value that does not parse keeps its text, and the first such error is
// returned with the result.
func CanonicalValues(rrType types.RRType, s *types.ResourceRecordSet) ([]string, error) {
	var first error
	values := rrset.Values(s)
	for i, value := range values {
		canonical, err := normalize.Value(rrType, value)
		if err == nil {
			values[i] = canonical
		}
		first = cmp.Or(first, err)
	}
	slices.Sort(values)
	return slices.Compact(values), first
}
