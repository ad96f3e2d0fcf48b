package normalize

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
)

// A Key identifies a record set within its zone. The record sets that share a name and
// a type are a group.
type Key struct {
	Name  Name         `json:"name,omitzero"`
	Type  types.RRType `json:"type,omitzero"`  // in upper case
	SetID string       `json:"setId,omitzero"` // the exact SetIdentifier; empty for a simple record set
}

// KeyOf returns the key of s. If the name is invalid, the error is an [*Error]
// and the key has its other fields.
func KeyOf(s types.ResourceRecordSet) (Key, error) {
	name, err := ParseName(rrset.Get(s.Name))
	return Key{name, Type(s.Type), rrset.Get(s.SetIdentifier)}, err
}

// Keys returns the keys of those record sets that have valid names.
func Keys(sets []types.ResourceRecordSet) []Key {
	keys := make([]Key, 0, len(sets))
	for _, s := range sets {
		if k, err := KeyOf(s); err == nil {
			keys = append(keys, k)
		}
	}
	return keys
}

// Type returns t in Route 53's case.
func Type(t types.RRType) types.RRType {
	if grammarOf(t) != nil {
		return t
	}
	return upper(t)
}

// Compare orders keys by name, type and identifier.
func (k Key) Compare(o Key) int {
	if c := k.Name.Compare(o.Name); c != 0 {
		return c
	}
	if c := strings.Compare(string(k.Type), string(o.Type)); c != 0 {
		return c
	}
	return strings.Compare(k.SetID, o.SetID)
}

// String returns the key for display, safe to print: "*.example.com. A 'blue'".
// An international name is followed by its Unicode form.
func (k Key) String() string {
	s := strings.ReplaceAll(k.Name.String(), dnsname.Star, "*")
	if strings.Contains(s, "xn--") {
		if u := k.Name.Unicode(); u != s {
			s += " (" + text.Escape(u) + ")"
		}
	}
	s += " " + text.Short(string(k.Type))
	if k.SetID != "" {
		s += " " + text.Quote(k.SetID)
	}
	return strings.TrimSpace(s)
}

func upper[T ~string](s T) T { return T(strings.ToUpper(strings.TrimSpace(string(s)))) }
func lower[T ~string](s T) T { return T(strings.ToLower(strings.TrimSpace(string(s)))) }
