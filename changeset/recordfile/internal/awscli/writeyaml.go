package awscli

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A YAMLEncoder writes record sets with an Origin and relative names. It puts each field on a
// line of its own, so that a change is a small diff. The yaml package's encoder is not used,
// because it would leave bidirectional control characters unescaped.
type YAMLEncoder struct {
	Apex   normalize.Name
	ZoneID string // without "/hostedzone/"; empty if unknown

	// The record set that is being written, and its name. They are reused to save allocations.
	written types.ResourceRecordSet
	name    string
}

const trafficPolicyNote = "# A traffic policy instance makes the next record set. Where it is missing, create the instance and delete the record set here.\n"

// Begin appends what comes before the record sets.
func (e *YAMLEncoder) Begin(dst []byte) []byte {
	return append(dst, "Origin: "+yamlString(e.Apex.String())+"\nResourceRecordSets:\n"...)
}

// Set appends a record set, whose key is valid and within the zone.
func (e *YAMLEncoder) Set(dst []byte, key normalize.Key, s *types.ResourceRecordSet) ([]byte, error) {
	alias, err := e.portableAlias(s.AliasTarget)
	if err != nil {
		return dst, err
	}
	e.written, e.name = *s, e.relative(key.Name)
	e.written.Name, e.written.Type, e.written.AliasTarget = &e.name, key.Type, alias
	values, _ := content.CanonicalValues(key.Type, s) // YAML holds an invalid value too

	start := len(dst)
	if rrset.Get(s.TrafficPolicyInstanceId) != "" {
		dst = append(dst, trafficPolicyNote...)
	}
	dst = append(dst, "- "...)
	dst = appendYAMLFields(dst, setFields, &e.written, "\n  ")
	dst = append(dst, '\n')
	dst = appendYAMLValues(dst, values)
	if !utf8.Valid(dst[start:]) {
		return dst, errors.New("the record set holds invalid UTF-8")
	}
	return dst, nil
}

// End appends what comes after the given number of record sets.
func (*YAMLEncoder) End(dst []byte, sets int) ([]byte, error) {
	if sets == 0 {
		dst = append(dst, "  []\n"...)
	}
	return dst, nil
}

// relative returns a name without the origin, unless it would then read as another.
func (e *YAMLEncoder) relative(name normalize.Name) string {
	if name == e.Apex {
		return "@"
	}
	short := strings.TrimSuffix(name.Bare(), "."+e.Apex.Bare())
	if names.EndsInZone(short, e.Apex) {
		return names.WithStar(name.String())
	}
	return names.WithStar(short)
}

// portableAlias returns an alias without the zone's own ID, which the planner fills in.
func (e *YAMLEncoder) portableAlias(a *types.AliasTarget) (*types.AliasTarget, error) {
	if a == nil {
		return nil, nil
	}
	written, id := rrset.Get(a.DNSName), rrset.Get(a.HostedZoneId)
	target := names.Parse(written)
	if target != names.None {
		written = names.WithStar(target.String())
	}
	// A private zone may have the name of an AWS service, whose ID would be filled in instead.
	_, isService := normalize.AliasZoneID(written)
	if id != "" && target.In(e.Apex) && !isService {
		if e.ZoneID == "" {
			return nil, errors.New("the alias may point within the zone, and the zone's ID is needed to tell")
		}
		if normalize.ZoneID(id) == e.ZoneID {
			id = ""
		}
	}
	return &types.AliasTarget{DNSName: &written, HostedZoneId: &id, EvaluateTargetHealth: a.EvaluateTargetHealth}, nil
}

func appendYAMLValues(dst []byte, values []string) []byte {
	switch len(values) {
	case 0:
		return dst
	case 1:
		return append(dst, "  ResourceRecords: ["+yamlString(values[0])+"]\n"...)
	}
	dst = append(dst, "  ResourceRecords:\n"...)
	for _, value := range values {
		dst = append(dst, "  - "+yamlString(value)+"\n"...)
	}
	return dst
}
