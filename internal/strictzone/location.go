package strictzone

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// anywhere is the default location, of geolocation and of CIDR routing.
const anywhere = "*"

var continents = map[string]string{
	"AF": "Africa", "AN": "Antarctica", "AS": "Asia", "EU": "Europe", "NA": "North America", "OC": "Oceania", "SA": "South America",
}

// usSubdivisions are the postal codes to which the SDK refers: the states and
// DC, and then the possessions and the armed forces.
var usSubdivisions = strings.Fields(`
	AK AL AR AZ CA CO CT DC DE FL GA HI IA ID IL IN KS KY LA MA MD ME MI MN MO MS
	MT NC ND NE NH NJ NM NV NY OH OK OR PA RI SC SD TN TX UT VA VT WA WI WV WY
	AS FM GU MH MP PR PW VI AA AE AP`)

//go:embed countries.txt
var countriesText string

type country struct{ continent, name string }

var countries = parseCountries(countriesText)

func parseCountries(text string) map[string]country {
	all := map[string]country{anywhere: {name: "Default"}}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.SplitN(strings.TrimSpace(line), " ", 3)
		all[fields[0]] = country{continent: fields[1], name: fields[2]}
	}
	return all
}

// A location is a geolocation's codes in upper case, since whether case matters
// is not known.
type location struct{ continent, country, subdivision string }

func locationOf(geo *types.GeoLocation) location {
	upper := func(code *string) string { return strings.ToUpper(aws.ToString(code)) }
	return location{upper(geo.ContinentCode), upper(geo.CountryCode), upper(geo.SubdivisionCode)}
}

// String gives the location as the service's messages do, brackets included.
func (l location) String() string {
	if l.continent != "" {
		return "[continent = (" + l.continent + ", " + continents[l.continent] + ")}"
	}
	text := "[country = (" + l.country + ", " + countries[l.country].name + ")"
	if l.subdivision != "" {
		text += " subdivision = (" + l.subdivision + ")"
	}
	return text + "}"
}

// contains reports whether l, which is not the default, is inner or surrounds it.
func (l location) contains(inner location) bool {
	return l == inner || l == location{country: inner.country} || l == location{continent: countries[inner.country].continent}
}

// locationFault enforces geo-fields and geo-codes. The odd spacing is the service's.
func locationFault(geo *types.GeoLocation) string {
	if knownLocation(geo) {
		return ""
	}
	var place string
	if geo.CountryCode != nil {
		place = "country = " + *geo.CountryCode
	}
	if geo.SubdivisionCode != nil {
		place += " subdivision = " + *geo.SubdivisionCode
	}
	if geo.ContinentCode != nil {
		return "Cannot find location: ' continent = " + *geo.ContinentCode + place + "'.  No changes made."
	}
	return "Cannot find location: '" + place + "'. No changes made."
}

func knownLocation(geo *types.GeoLocation) bool {
	l := locationOf(geo)
	switch {
	case geo.ContinentCode != nil:
		return continents[l.continent] != "" && geo.CountryCode == nil && geo.SubdivisionCode == nil
	case geo.SubdivisionCode == nil:
		return countries[l.country].name != ""
	case l.country == "UA": // AWS does not list the codes that it takes
		return len(l.subdivision) >= 1 && len(l.subdivision) <= 3
	default:
		return l.country == "US" && slices.Contains(usSubdivisions, l.subdivision)
	}
}

// azContains reports whether the AZ-affinity location outer is inner or surrounds
// it. A zone is taken to be in every group of its region, and a hosted zone to be
// queried from one partition.
func azContains(outer, inner *types.AZAffinity) bool {
	narrowestFirst := []types.AZAffinityLocationType{
		types.AZAffinityLocationTypeAvailabilityZone, types.AZAffinityLocationTypeAvailabilityZoneGroup,
		types.AZAffinityLocationTypeRegion, types.AZAffinityLocationTypePartition, types.AZAffinityLocationTypeGlobal,
	}
	if slices.Index(narrowestFirst, outer.LocationType) <= slices.Index(narrowestFirst, inner.LocationType) {
		return aws.ToString(outer.LocationId) == aws.ToString(inner.LocationId)
	}
	return outer.LocationType == types.AZAffinityLocationTypePartition || shortRegion(outer) == shortRegion(inner)
}

var regionShortener = strings.NewReplacer("north", "n", "south", "s", "east", "e", "west", "w", "central", "c", "gov", "g", "-", "")

// shortRegion returns the region of a zone, a group or a region as zone IDs
// write it: apne1 for ap-northeast-1.
func shortRegion(az *types.AZAffinity) string {
	region, _, _ := strings.Cut(aws.ToString(az.LocationId), "-az")
	region, _, _ = strings.Cut(region, "-zg-")
	return regionShortener.Replace(region)
}
