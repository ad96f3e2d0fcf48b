package awsalias

import (
	_ "embed"
	"strings"
)

//go:embed zones.txt
var zonesText string

// byDomain and byID index zones.txt. A legacy ID leads to its replacement's row.
var byDomain, byID = index(parse(zonesText))

// evidence is how well a row is attested. The head of zones.txt defines the words.
type evidence string

const (
	certain  evidence = "certain"
	likely   evidence = "likely"
	disputed evidence = "disputed"
)

// A zone is a row of zones.txt.
type zone struct {
	domain   string
	id       string
	evidence evidence
	legacyID string
}

func parse(text string) []zone {
	var zones []zone
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(line, "#") {
			continue
		}
		z := zone{domain: fields[0], id: fields[1], evidence: evidence(fields[2])}
		if len(fields) > 3 {
			z.legacyID = fields[3]
		}
		zones = append(zones, z)
	}
	return zones
}

func index(zones []zone) (domains, ids map[string]*zone) {
	domains = make(map[string]*zone, len(zones))
	ids = make(map[string]*zone, len(zones))
	for i := range zones {
		z := &zones[i]
		domains[z.domain] = z
		ids[z.id] = z
		if z.legacyID != "" {
			ids[z.legacyID] = z
		}
	}
	return domains, ids
}

// enclosing returns the zone whose domain is name or lies above it, or nil.
func enclosing(name string) *zone {
	for name != "" {
		z := byDomain[name]
		if z != nil {
			return z
		}
		_, name, _ = strings.Cut(name, ".")
	}
	return nil
}
