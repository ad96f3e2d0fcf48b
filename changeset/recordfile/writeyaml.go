package recordfile

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A yamlEncoder writes a field to a line, so that a change is a small diff.
//
// The yaml package's encoder would leave bidirectional controls raw.
type yamlEncoder struct {
	apex   normalize.Name
	zoneID string
}

const trafficPolicyNote = "# A traffic policy instance makes the next set. Where it is missing, create the instance and delete the set here.\n"

func (e yamlEncoder) begin(dst []byte) []byte {
	return append(dst, "Origin: "+yamlString(e.apex.String())+"\nResourceRecordSets:\n"...)
}

func (e yamlEncoder) set(dst []byte, key normalize.Key, s *types.ResourceRecordSet) ([]byte, error) {
	alias, err := e.alias(s.AliasTarget)
	if err != nil {
		return dst, err
	}
	values, _ := canonicalValues(key.Type, s) // YAML holds any text
	start := len(dst)
	if rrset.Get(s.TrafficPolicyInstanceId) != "" {
		dst = append(dst, trafficPolicyNote...)
	}
	dst = append(dst, "- Name: "+yamlString(e.relative(key.Name))+"\n"...)
	for _, p := range []yamlPair{
		{"Type", yamlCode(key.Type)},
		{"SetIdentifier", yamlText(s.SetIdentifier)},
		{"Weight", rrset.Number(s.Weight)},
		{"Region", yamlCode(s.Region)},
		{"Failover", yamlCode(s.Failover)},
		{"MultiValueAnswer", yamlFlag(rrset.Get(s.MultiValueAnswer))},
		{"GeoLocation", yamlGeo(s.GeoLocation)},
		{"GeoProximityLocation", yamlProximity(s.GeoProximityLocation)},
		{"CidrRoutingConfig", yamlCIDR(s.CidrRoutingConfig)},
		{"AZAffinity", yamlAffinity(s.AZAffinity)},
		{"HealthCheckId", yamlText(s.HealthCheckId)},
		{"TrafficPolicyInstanceId", yamlText(s.TrafficPolicyInstanceId)},
		{"AliasTarget", alias},
		{"TTL", rrset.Number(s.TTL)},
	} {
		if p.value != "" {
			dst = append(dst, "  "+p.key+": "+p.value+"\n"...)
		}
	}
	dst = appendYAMLValues(dst, values)
	if !utf8.Valid(dst[start:]) {
		return dst, errors.New("the set holds invalid UTF-8")
	}
	return dst, nil
}

func (yamlEncoder) end(dst []byte, sets int) ([]byte, error) {
	if sets == 0 {
		dst = append(dst, "  []\n"...)
	}
	return dst, nil
}

// relative returns a name without the origin, unless it would then read as another.
func (e yamlEncoder) relative(name normalize.Name) string {
	if name == e.apex {
		return "@"
	}
	short := strings.TrimSuffix(name.Bare(), "."+e.apex.Bare())
	if endsInZone(short, e.apex) {
		return starred(name.String())
	}
	return starred(short)
}

// alias leaves out the zone's own ID, which the planner fills in.
func (e yamlEncoder) alias(a *types.AliasTarget) (string, error) {
	if a == nil {
		return "", nil
	}
	written, id := rrset.Get(a.DNSName), rrset.Get(a.HostedZoneId)
	target := parsed(written)
	if target != noName {
		written = starred(target.String())
	}
	// A private zone may have the name of an AWS service, whose ID would be filled in instead.
	_, isService := normalize.AliasZoneID(written)
	if id != "" && target.In(e.apex) && !isService {
		if e.zoneID == "" {
			return "", errors.New("the alias may point within the zone, and the zone's ID is needed to tell")
		}
		if normalize.ZoneID(id) == e.zoneID {
			id = ""
		}
	}
	return yamlObject(
		yamlPair{"DNSName", yamlCode(written)},
		yamlPair{"HostedZoneId", yamlCode(id)},
		yamlPair{"EvaluateTargetHealth", strconv.FormatBool(a.EvaluateTargetHealth)},
	), nil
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

func yamlGeo(g *types.GeoLocation) string {
	if g == nil {
		return ""
	}
	return yamlObject(
		yamlPair{"ContinentCode", yamlText(g.ContinentCode)},
		yamlPair{"CountryCode", yamlText(g.CountryCode)},
		yamlPair{"SubdivisionCode", yamlText(g.SubdivisionCode)},
	)
}

func yamlProximity(g *types.GeoProximityLocation) string {
	if g == nil {
		return ""
	}
	var coordinates, bias string
	if c := g.Coordinates; c != nil {
		coordinates = yamlObject(yamlPair{"Latitude", yamlText(c.Latitude)}, yamlPair{"Longitude", yamlText(c.Longitude)})
	}
	if g.Bias != nil {
		bias = strconv.Itoa(int(*g.Bias))
	}
	return yamlObject(
		yamlPair{"AWSRegion", yamlText(g.AWSRegion)},
		yamlPair{"LocalZoneGroup", yamlText(g.LocalZoneGroup)},
		yamlPair{"Coordinates", coordinates},
		yamlPair{"Bias", bias},
	)
}

func yamlCIDR(c *types.CidrRoutingConfig) string {
	if c == nil {
		return ""
	}
	return yamlObject(yamlPair{"CollectionId", yamlText(c.CollectionId)}, yamlPair{"LocationName", yamlText(c.LocationName)})
}

func yamlAffinity(a *types.AZAffinity) string {
	if a == nil {
		return ""
	}
	return yamlObject(yamlPair{"LocationType", yamlCode(a.LocationType)}, yamlPair{"LocationId", yamlText(a.LocationId)})
}
