package policy

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize/rule"
)

var (
	continents = []string{"AF", "AN", "AS", "EU", "NA", "OC", "SA"}
	regions    = types.ResourceRecordSetRegion("").Values()
	azLevels   = types.AZAffinityLocationType("").Values()

	countryCode  = regexp.MustCompile(`^([A-Z]{2}|\*)$`)
	localZones   = regexp.MustCompile(`^[a-z]+(-[a-z]+)+-[0-9]+-[a-z]+-[0-9]+$`)
	coordinate   = regexp.MustCompile(`^[-+]?[0-9]{1,3}(\.[0-9]{0,2})?$`)
	uuid         = regexp.MustCompile(`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)
	cidrLocation = regexp.MustCompile(`^([0-9A-Za-z_-]{1,16}|\*)$`)
	zoneName     = regexp.MustCompile(`^[a-z]+(-[a-z]+)+-[0-9]+[a-z]$`)
)

// checkRouting takes a normalized record set, in which an absent field is nil.
func (vs *violations) checkRouting(s *types.ResourceRecordSet) {
	var room [2]Kind
	kinds := appendKinds(room[:0], s)
	vs.checkText(rule.PolicyOne, "the set identifier", s.SetIdentifier, 128)
	switch {
	case len(kinds) > 1:
		vs.add(rule.PolicyOne, "the record set has more than one routing policy: %s", joinKinds(kinds))
	case len(kinds) == 1 && s.SetIdentifier == nil:
		vs.add(rule.PolicyOne, "a %s record set needs a set identifier", kinds[0])
	case len(kinds) == 0 && s.SetIdentifier != nil:
		vs.add(rule.PolicyOne, "the record set has a set identifier but no routing policy").Fix = "add a weight, region or other policy, or drop the identifier"
	case len(kinds) == 0 && s.HealthCheckId != nil:
		vs.add(rule.HealthCheckSimple, "a simple record set cannot have a health check").Fix = "drop the health check, or give the record set a routing policy"
	}
	for _, kind := range kinds {
		unlisted := kind == Geoproximity || kind == CIDR || kind == AZAffinity // AWS lists no types for these
		if s.Type == types.RRTypeNs || s.Type == types.RRTypeSoa || s.Type == types.RRTypeDs && !unlisted {
			vs.add(rule.PolicyTypes, "a record set of type %s cannot have %s routing", s.Type, kind)
		}
		vs.checkPolicy(kind, s)
	}
}

func (vs *violations) checkPolicy(kind Kind, s *types.ResourceRecordSet) {
	switch kind {
	case Weighted:
		if *s.Weight < 0 || *s.Weight > 255 {
			vs.add(rule.WeightedRange, "weight %d is not from 0 to 255", *s.Weight)
		}
	case Latency:
		vs.checkText(rule.LatencySlot, "the region", new(string(s.Region)), 64)
		vs.checkRegion(s.Region)
	case Failover:
		vs.checkFailover(s)
	case Multivalue:
		if s.AliasTarget != nil || s.Type == types.RRTypeCname {
			vs.add(rule.MultivalueLimits, "a multivalue record set can be neither an alias nor a CNAME")
		}
	case Geolocation:
		vs.checkGeolocation(s.GeoLocation)
	case Geoproximity:
		vs.checkGeoproximity(s.GeoProximityLocation)
	case CIDR:
		vs.checkCIDR(s.CidrRoutingConfig)
	case AZAffinity:
		vs.checkAZ(s.AZAffinity)
	}
}

// checkRegion only warns, as AWS keeps adding regions.
func (vs *violations) checkRegion(region types.ResourceRecordSetRegion) {
	if !slices.Contains(regions, region) {
		vs.doubt("region %s is not one that this library knows", text.Quote(string(region)))
	}
}

func (vs *violations) checkFailover(s *types.ResourceRecordSet) {
	switch {
	case s.Failover == types.ResourceRecordSetFailoverSecondary:
	case s.Failover != types.ResourceRecordSetFailoverPrimary:
		vs.add(rule.FailoverRole, "failover role %s is neither PRIMARY nor SECONDARY", text.Quote(string(s.Failover)))
	case s.HealthCheckId != nil:
	case s.AliasTarget == nil:
		vs.add(rule.FailoverHealth, "a primary failover record set that is not an alias needs a health check").Fix = "give it a HealthCheckId"
	case !s.AliasTarget.EvaluateTargetHealth:
		vs.add(rule.FailoverHealth, "a primary alias that has no health check and does not evaluate target health can never fail over").
			Fix = "set EvaluateTargetHealth, or give it a HealthCheckId"
	}
}

func (vs *violations) checkGeolocation(g *types.GeoLocation) {
	continent, country := rrset.Get(g.ContinentCode), rrset.Get(g.CountryCode)
	_, isCountry := slices.BinarySearch(countries, country)
	vs.checkText(rule.GeoFields, "the subdivision code", g.SubdivisionCode, 3)
	switch {
	case (continent == "") == (country == ""), g.SubdivisionCode != nil && (country == "" || country == "*"):
		vs.add(rule.GeoFields, "a geolocation is a continent, or a country with an optional subdivision, or the country '*'")
	case continent != "" && !slices.Contains(continents, continent):
		vs.add(rule.GeoFields, "continent %s is not one of %v", text.Quote(continent), continents)
	case country != "" && !isCountry && !countryCode.MatchString(country):
		vs.add(rule.GeoFields, "country %s is neither a two-letter code nor '*'", text.Quote(country)).Fix = "use its ISO 3166-1 code, such as US"
	case country != "" && country != "*" && !isCountry:
		fix := "use an ISO 3166-1 code other than BV, CX, EH and HM"
		if slices.Contains(continents, country) {
			fix = "give it as the continent"
		}
		vs.add(rule.GeoCodes, "Route 53 has no country %s", text.Quote(country)).Fix = fix
	case g.SubdivisionCode != nil:
		vs.checkSubdivision(country, *g.SubdivisionCode)
	}
}

func (vs *violations) checkGeoproximity(g *types.GeoProximityLocation) {
	places := 0
	for _, has := range []bool{g.AWSRegion != nil, g.LocalZoneGroup != nil, g.Coordinates != nil} {
		if has {
			places++
		}
	}
	if places != 1 {
		vs.add(rule.GeoproxFields, "a geoproximity record set needs exactly one of an AWS region, a Local Zone group and coordinates")
	}
	vs.checkText(rule.GeoproxFields, "the AWS region", g.AWSRegion, 64)
	vs.checkText(rule.GeoproxFields, "the Local Zone group", g.LocalZoneGroup, 64)
	if g.AWSRegion != nil {
		vs.checkRegion(types.ResourceRecordSetRegion(*g.AWSRegion))
	}
	if g.LocalZoneGroup != nil && !localZones.MatchString(*g.LocalZoneGroup) {
		vs.add(rule.GeoCodes, "%s is not a Local Zone group", text.Quote(*g.LocalZoneGroup)).Fix = "write it as us-east-1-bue-1, with no final letter"
	}
	if bias := rrset.Get(g.Bias); bias < -99 || bias > 99 {
		vs.add(rule.GeoproxFields, "bias %d is not from -99 to 99", bias)
	}
	if at := g.Coordinates; at != nil {
		vs.checkDegrees("latitude", rrset.Get(at.Latitude), 90)
		vs.checkDegrees("longitude", rrset.Get(at.Longitude), 180)
	}
}

func (vs *violations) checkDegrees(what, s string, limit float64) {
	if f, _ := strconv.ParseFloat(s, 64); !coordinate.MatchString(s) || math.Abs(f) > limit {
		vs.add(rule.GeoproxFields, "%s %s is not a number from -%v to %v with at most two decimals", what, text.Quote(s), limit, limit)
	}
}

func (vs *violations) checkCIDR(c *types.CidrRoutingConfig) {
	if id := rrset.Get(c.CollectionId); !uuid.MatchString(id) {
		vs.add(rule.CIDRFields, "CIDR collection ID %s is not a UUID", text.Quote(id))
	}
	if name := rrset.Get(c.LocationName); !cidrLocation.MatchString(name) {
		vs.add(rule.CIDRFields, "CIDR location %s is neither '*' nor 1 to 16 letters, digits, '_' and '-'", text.Quote(name))
	}
}

func (vs *violations) checkAZ(az *types.AZAffinity) {
	id := rrset.Get(az.LocationId)
	vs.checkText(rule.AZFields, "the location ID", az.LocationId, 64)
	switch {
	case id == "" || az.LocationType == "":
		vs.add(rule.AZFields, "AZ affinity needs both a location type and a location ID")
	case !slices.Contains(azLevels, az.LocationType):
		vs.add(rule.AZFields, "location type %s is not one of %v", text.Quote(string(az.LocationType)), azLevels)
	case az.LocationType == types.AZAffinityLocationTypeGlobal && id != "global":
		vs.add(rule.AZFields, "the ID of the Global location is 'global', not %s", text.Quote(id))
	case az.LocationType == types.AZAffinityLocationTypeAvailabilityZone && zoneName.MatchString(id):
		vs.add(rule.AZFields, "%s is an Availability Zone's name", text.Quote(id)).Fix = "use its ID, such as use1-az1"
	}
}
