package recordfile

import (
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

func visibilityOf(zone changeset.Zone) content.Visibility {
	if zone.Private {
		return content.Private
	}
	return content.Public
}

// notesFor returns what an export says of its zone.
func notesFor(zone changeset.Zone, sets []types.ResourceRecordSet, facts []Fact) content.Notes {
	notes := content.Notes{Visibility: visibilityFromSOA(sets), Partial: slices.Contains(facts, Partial)}
	if zone.Private || slices.Contains(facts, KnownVisibility) {
		notes.Visibility = visibilityOf(zone)
	}
	if notes.Visibility == content.Private {
		notes.ZoneID = normalize.ZoneID(zone.ID)
	}
	return notes
}

// Route 53 gives every private zone the same name servers, and never gives those to a public
// zone. The SOA names one of the zone's servers.
var (
	privateSOA = regexp.MustCompile(`^ns-(0|512|1024|1536)\.awsdns-00\.`)
	publicSOA  = regexp.MustCompile(`^ns-\d+\.awsdns-([0-5]\d|6[0-3])\.`)
)

// visibilityFromSOA returns what the SOA shows, if Route 53 made it.
func visibilityFromSOA(sets []types.ResourceRecordSet) content.Visibility {
	soa := content.FindSOA(sets)
	if soa == nil || len(soa.ResourceRecords) == 0 {
		return ""
	}
	switch value := rrset.Get(soa.ResourceRecords[0].Value); {
	case privateSOA.MatchString(value):
		return content.Private
	case publicSOA.MatchString(value):
		return content.Public
	}
	return ""
}
