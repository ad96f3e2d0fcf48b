package recordfile

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/policy"
)

// A zoneEncoder writes each record in full, with absolute names, a TTL and a
// class: the one form that every reader of zone files agrees on.
type zoneEncoder struct{ apex normalize.Name }

func (e zoneEncoder) begin(dst []byte) []byte {
	dst = append(dst, "$ORIGIN "...)
	dst = appendDecimal(dst, e.apex.String())
	return append(dst, '\n')
}

func (zoneEncoder) set(dst []byte, key normalize.Key, s *types.ResourceRecordSet) ([]byte, error) {
	if lost := lostInZoneFile(key, s); lost != "" {
		return dst, fmt.Errorf("a zone file cannot hold %s; use YAML or JSON", lost)
	}
	values, err := canonicalValues(key.Type, s)
	if err != nil {
		return dst, err
	}
	name := starred(key.Name.String())
	for _, value := range values {
		dst = appendDecimal(dst, name)
		dst = fmt.Appendf(dst, "\t%d\tIN\t%s\t", *s.TTL, key.Type)
		dst = appendDecimal(dst, value)
		dst = append(dst, '\n')
	}
	return dst, nil
}

func (zoneEncoder) end(dst []byte, sets int) ([]byte, error) {
	if sets == 0 {
		return nil, errors.New("a zone file cannot be empty; use YAML or JSON")
	}
	return dst, nil
}

// lostInZoneFile names what s has that a zone file lacks, if anything.
func lostInZoneFile(key normalize.Key, s *types.ResourceRecordSet) string {
	kept := types.ResourceRecordSet{Name: s.Name, Type: s.Type, TTL: s.TTL, ResourceRecords: s.ResourceRecords}
	switch kind := policy.Classify(*s); {
	case kind == policy.TrafficPolicy:
		return "a traffic policy's set"
	case s.AliasTarget != nil && len(s.ResourceRecords) == 0:
		return "an alias"
	case kind != policy.Simple:
		return "a routing policy"
	case rrset.Get(s.HealthCheckId) != "":
		return "a health check"
	case !normalize.Equal(kept, *s):
		return "all the fields of this set"
	case !slices.Contains(route53Types, key.Type):
		return "a set of an unknown type"
	case len(s.ResourceRecords) == 0:
		return "a set with no values"
	case s.TTL == nil || *s.TTL < 0 || *s.TTL > math.MaxUint32:
		return "a set with no valid TTL"
	}
	return ""
}
