package normalize

import (
	"bytes"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
)

// Equal reports whether two record sets mean the same to Route 53. It is an equivalence
// relation, and what it cannot parse it compares as text.
//
// It ignores the form of names and values, the order and repetition of
// values, empty optional fields, a TTL on an alias, legacy load balancer zone
// IDs, and "dualstack." on a Classic or Application Load Balancer in an A alias.
// The case and string boundaries of TXT values count, as does the case of a
// SetIdentifier.
func Equal(a, b types.ResourceRecordSet) bool {
	return sameName(rrset.Get(a.Name), rrset.Get(b.Name), false) &&
		(a.Type == b.Type || Type(a.Type) == Type(b.Type)) &&
		rrset.Get(a.SetIdentifier) == rrset.Get(b.SetIdentifier) &&
		EqualData(&a, &b)
}

// EqualData is [Equal] without the name, type and set identifier. Use this when the keys are
// already known to match. Neither record set may be nil.
func EqualData(a, b *types.ResourceRecordSet) bool {
	x, y := aliasOf(a), aliasOf(b)
	switch {
	case (x == nil) != (y == nil),
		x == nil && !sameNumber(a.TTL, b.TTL),
		x != nil && !sameAlias(Type(a.Type), x, y):
		return false
	}
	return sameNumber(a.Weight, b.Weight) &&
		rrset.Get(a.MultiValueAnswer) == rrset.Get(b.MultiValueAnswer) &&
		rrset.Get(a.HealthCheckId) == rrset.Get(b.HealthCheckId) &&
		rrset.Get(a.TrafficPolicyInstanceId) == rrset.Get(b.TrafficPolicyInstanceId) &&
		(!isLocated(a) && !isLocated(b) || locate(a, canonical) == locate(b, canonical)) &&
		(sameInOrder(a.Type, a.ResourceRecords, b.ResourceRecords) || sameValues(Type(a.Type), a.ResourceRecords, b.ResourceRecords))
}

func sameNumber(a, b *int64) bool { return a == b || a != nil && b != nil && *a == *b }

// sameInOrder is the cheap way for two lists to be equal: they pair up as they stand.
func sameInOrder(t types.RRType, a, b []types.ResourceRecord) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if x, y := rrset.Get(a[i].Value), rrset.Get(b[i].Value); x != y && !sameValue(t, x, y) {
			return false
		}
	}
	return true
}

// sameValue reports whether two values mean the same. It parses b first, because a is usually
// from Route 53 and so already canonical.
func sameValue(t types.RRType, a, b string) bool {
	var bufA, bufB [256]byte
	t = Type(t)
	y, err := appendValue(bufB[:0], t, b, canonical)
	if err != nil || string(y) == a {
		return err == nil
	}
	x, err := appendValue(bufA[:0], t, a, canonical)
	return err == nil && string(x) == string(y)
}

func sameValues(t types.RRType, a, b []types.ResourceRecord) bool {
	// Ordinary record sets fit these, which stay on the stack.
	var bufA, bufB [512]byte
	var spansA, spansB [8]span
	x, xs := distinctValues(bufA[:0], spansA[:0], t, a)
	y, ys := distinctValues(bufB[:0], spansB[:0], t, b)
	return slices.EqualFunc(xs, ys, func(p, q span) bool { return bytes.Equal(p.in(x), q.in(y)) })
}

// A span locates the canonical text of the record at index.
type span struct {
	from, to, index int
	valid           bool
}

func (s span) in(buf []byte) []byte { return buf[s.from:s.to] }

// distinctValues appends the canonical values to buf, and returns the first of
// each meaning, sorted. A value that does not parse stands for itself.
func distinctValues(buf []byte, spans []span, t types.RRType, records []types.ResourceRecord) ([]byte, []span) {
	for i, r := range records {
		from, value := len(buf), rrset.Get(r.Value)
		var err *Error
		buf, err = appendValue(buf, t, value, canonical)
		if err != nil {
			buf = append(buf[:from], value...)
		}
		spans = append(spans, span{from, len(buf), i, err == nil})
	}
	if len(spans) < 2 {
		return buf, spans
	}
	all := buf
	slices.SortFunc(spans, func(p, q span) int {
		if c := bytes.Compare(p.in(all), q.in(all)); c != 0 {
			return c
		}
		return p.index - q.index
	})
	return buf, slices.CompactFunc(spans, func(p, q span) bool { return bytes.Equal(p.in(all), q.in(all)) })
}
