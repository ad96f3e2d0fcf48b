package zonefile

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/policy"
)

// An Encoder writes each record in full, with absolute names, a TTL and a
// class: the one form that every reader of zone files agrees on.
type Encoder struct{ Apex normalize.Name }

// Begin appends what comes before the record sets.
func (e Encoder) Begin(dst []byte) []byte {
	dst = append(dst, "$ORIGIN "...)
	dst = appendDecimal(dst, e.Apex.String())
	return append(dst, '\n')
}

// Set appends a record set, or returns an error if a zone file cannot hold all of it.
func (Encoder) Set(dst []byte, key normalize.Key, s *types.ResourceRecordSet) ([]byte, error) {
	if lost := unsupported(key, s); lost != "" {
		return dst, fmt.Errorf("a zone file cannot hold %s; use YAML or JSON", lost)
	}
	values, err := content.CanonicalValues(key.Type, s)
	if err != nil {
		return dst, err
	}
	name := names.WithStar(key.Name.String())
	for _, value := range values {
		dst = appendDecimal(dst, name)
		dst = fmt.Appendf(dst, "\t%d\tIN\t%s\t", *s.TTL, key.Type)
		dst = appendDecimal(dst, value)
		dst = append(dst, '\n')
	}
	return dst, nil
}

// End appends what comes after the given number of record sets.
func (Encoder) End(dst []byte, sets int) ([]byte, error) {
	if sets == 0 {
		return nil, errors.New("a zone file cannot be empty; use YAML or JSON")
	}
	return dst, nil
}

// unsupported describes what s has that a zone file cannot hold, or returns "".
func unsupported(key normalize.Key, s *types.ResourceRecordSet) string {
	kept := types.ResourceRecordSet{Name: s.Name, Type: s.Type, TTL: s.TTL, ResourceRecords: s.ResourceRecords}
	switch kind := policy.Classify(*s); {
	case kind == policy.TrafficPolicy:
		return "a traffic policy's record set"
	case s.AliasTarget != nil && len(s.ResourceRecords) == 0:
		return "an alias"
	case kind != policy.Simple:
		return "a routing policy"
	case rrset.Get(s.HealthCheckId) != "":
		return "a health check"
	case !normalize.Equal(kept, *s):
		return "all the fields of this record set"
	case !slices.Contains(route53Types, key.Type):
		return "a record set of an unknown type"
	case len(s.ResourceRecords) == 0:
		return "a record set with no values"
	case s.TTL == nil || *s.TTL < 0 || *s.TTL > math.MaxUint32:
		return "a record set with no valid TTL"
	}
	return ""
}
