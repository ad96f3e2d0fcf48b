package strictzone

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// This file has the checks that come before the zone is looked at. The first
// fault ends the request, as InvalidInput or NoSuchHealthCheck.

var (
	uuidPattern         = regexp.MustCompile(`^[0-9a-f]{8}-(?:[0-9a-f]{4}-){3}[0-9a-f]{12}$`)
	cidrLocationPattern = regexp.MustCompile(`^(?:[0-9A-Za-z_-]{1,16}|\*)$`)
	degreesPattern      = regexp.MustCompile(`^[-+]?[0-9]{1,3}(?:\.[0-9]{0,2})?$`)
)

func (z *Zone) checkRequest(batch types.ChangeBatch) *Error {
	if len(batch.Changes) == 0 {
		return incompleteError("Changes")
	}
	if err := checkLength(batch.Comment, 0, 256, "ResourceDescription"); err != nil {
		return err
	}
	for _, c := range batch.Changes {
		set := c.ResourceRecordSet
		if set == nil {
			return incompleteError("Change")
		}
		err := cmp.Or(checkEnum(c.Action, c.Action.Values(), "ChangeAction"), z.checkFields(set), checkShape(c), checkPolicyFields(c), z.checkHealthCheck(c))
		if err != nil {
			return err
		}
	}
	return nil
}

func (z *Zone) checkFields(set *types.ResourceRecordSet) *Error {
	alias := set.AliasTarget
	switch {
	case set.Name == nil:
		return incompleteError("ResourceRecordSet")
	case set.ResourceRecords != nil && len(set.ResourceRecords) == 0: // set-empty-slice
		return incompleteError("ResourceRecords")
	case alias != nil && (alias.DNSName == nil || alias.HostedZoneId == nil):
		return incompleteError("AliasTarget")
	case !z.KnowsType(set.Type):
		return checkEnum(set.Type, set.Type.Values(), "RRType")
	}
	err := cmp.Or(
		checkLength(set.Name, 0, 1024, "DNSName"),
		checkLength(set.SetIdentifier, 1, 128, "ResourceRecordSetIdentifier"),
		checkLength(set.HealthCheckId, 0, 64, "HealthCheckId"),
		checkLength(set.TrafficPolicyInstanceId, 1, 36, "TrafficPolicyInstanceId"),
		checkRange(set.TTL, 0, math.MaxInt32, "TTL"),
	)
	if alias != nil {
		err = cmp.Or(err, checkLength(alias.DNSName, 0, 1024, "DNSName"), checkLength(alias.HostedZoneId, 1, 32, "ResourceId"))
	}
	for _, rr := range set.ResourceRecords {
		if rr.Value == nil {
			return incompleteError("ResourceRecord")
		}
		err = cmp.Or(err, checkLength(rr.Value, 0, 4000, "RData"))
	}
	return err
}

// checkHealthCheck lets a DELETE name a health check that has since gone.
func (z *Zone) checkHealthCheck(c types.Change) *Error {
	id := c.ResourceRecordSet.HealthCheckId
	if id == nil || c.Action == types.ChangeActionDelete {
		return nil
	}
	if *id == "" || z.MissingHealthCheck(*id) {
		return NoSuchHealthCheck(*id)
	}
	return nil
}

// KnowsType reports whether the SDK lists the type or a seeded record set had it.
func (z *Zone) KnowsType(typ types.RRType) bool {
	_, known := grammars[typ]
	return known || z.seededTypes[typ]
}

// checkShape enforces set-shape and alias-shape.
func checkShape(c types.Change) *Error {
	set := c.ResourceRecordSet
	hasTTL, hasValues := set.TTL != nil, set.ResourceRecords != nil
	plain := hasTTL && hasValues
	if set.AliasTarget != nil {
		plain = hasTTL || hasValues
	}
	return exactlyOne(c, "AliasTarget, all of [TTL, and ResourceRecords], or TrafficPolicyInstanceId",
		countTrue(set.AliasTarget != nil, plain, set.TrafficPolicyInstanceId != nil))
}

// checkPolicyFields enforces policy-one and the form of each policy's fields.
func checkPolicyFields(c types.Change) *Error {
	set := c.ResourceRecordSet
	kind, n := policyOf(set)
	switch {
	case set.SetIdentifier == nil && n == 0:
		return nil
	case n != 1:
		return exactlyOne(c, "Weight, Region, Failover, GeoLocation, MultiValueAnswer, GeoProximityLocation, CidrRoutingConfig, or AZAffinity", n)
	case set.SetIdentifier == nil:
		return invalidRequest(c, "Missing field 'SetIdentifier'")
	}
	switch kind {
	case weighted:
		return checkRange(set.Weight, 0, 255, "ResourceRecordSetWeight")
	case failover:
		return checkEnum(set.Failover, set.Failover.Values(), "ResourceRecordSetFailover")
	case geoproximity:
		return checkProximity(c)
	case cidr:
		return cmp.Or(
			checkPattern(set.CidrRoutingConfig.CollectionId, uuidPattern, "UUID"),
			checkPattern(set.CidrRoutingConfig.LocationName, cidrLocationPattern, "CidrLocationNameDefaultAllowed"))
	case azAffinity:
		az := set.AZAffinity
		if err := checkEnum(az.LocationType, az.LocationType.Values(), "AZAffinityLocationType"); err != nil {
			return err
		}
		return checkPattern(az.LocationId, azLocationPatterns[az.LocationType], "AZAffinityLocationId")
	default:
		return nil
	}
}

// checkProximity enforces geoprox-fields.
func checkProximity(c types.Change) *Error {
	near := c.ResourceRecordSet.GeoProximityLocation
	err := cmp.Or(
		exactlyOne(c, "AWSRegion, LocalZoneGroup, or Coordinates",
			countTrue(near.AWSRegion != nil, near.LocalZoneGroup != nil, near.Coordinates != nil)),
		checkLength(near.AWSRegion, 1, 64, "AWSRegion"),
		checkLength(near.LocalZoneGroup, 1, 64, "LocalZoneGroup"),
		checkRange(near.Bias, -99, 99, "Bias"),
	)
	if at := near.Coordinates; at != nil {
		return cmp.Or(err, checkDegrees(at.Latitude, 90, "Latitude"), checkDegrees(at.Longitude, 180, "Longitude"))
	}
	return err
}

func checkDegrees(text *string, limit float64, typ string) *Error {
	if err := checkPattern(text, degreesPattern, typ); err != nil {
		return err
	}
	if degrees, err := strconv.ParseFloat(*text, 64); err != nil || math.Abs(degrees) > limit {
		return schemaError(*text, fmt.Sprintf("range '-%[1]v to %[1]v'", limit), typ)
	}
	return nil
}

func exactlyOne(c types.Change, choices string, n int) *Error {
	if n == 1 {
		return nil
	}
	found := "none"
	if n > 1 {
		found = "more than one"
	}
	return invalidRequest(c, "Expected exactly one of ["+choices+"], but found "+found)
}

func invalidRequest(c types.Change, fault string) *Error {
	set := c.ResourceRecordSet
	return rejection(CodeInvalidInput, fmt.Sprintf("Invalid request: %s in Change with [Action=%s, Name=%s, Type=%s, SetIdentifier=%s]",
		fault, c.Action, aws.ToString(set.Name), set.Type, cmp.Or(aws.ToString(set.SetIdentifier), "null")))
}

func countTrue(conditions ...bool) int {
	n := 0
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

// checkLength passes an absent field, as checkRange does.
func checkLength(text *string, low, high int, typ string) *Error {
	if text == nil {
		return nil
	}
	switch n := utf8.RuneCountInString(*text); {
	case n < low:
		return schemaError(*text, fmt.Sprintf("minLength '%d'", low), typ)
	case n > high:
		return schemaError(*text, fmt.Sprintf("maxLength '%d'", high), typ)
	}
	return nil
}

func checkRange[N int32 | int64](n *N, low, high N, typ string) *Error {
	switch {
	case n != nil && *n < low:
		return schemaError(fmt.Sprint(*n), fmt.Sprintf("minInclusive '%d'", low), typ)
	case n != nil && *n > high:
		return schemaError(fmt.Sprint(*n), fmt.Sprintf("maxInclusive '%d'", high), typ)
	}
	return nil
}

func checkEnum[E ~string](value E, values []E, typ string) *Error {
	if slices.Contains(values, value) {
		return nil
	}
	return schemaError(string(value), fmt.Sprintf("enumeration '%v'", values), typ)
}

// checkPattern rejects an absent field too.
func checkPattern(text *string, pattern *regexp.Regexp, typ string) *Error {
	if text != nil && pattern.MatchString(*text) {
		return nil
	}
	return schemaError(aws.ToString(text), "pattern '"+pattern.String()+"'", typ)
}
