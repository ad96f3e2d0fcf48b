package recordfile

import (
	"errors"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// The comments of a YAML or zone-file export. They are a saved format.
const (
	startComment   = `r53plan export: incomplete without its "end of export" line`
	partialComment = "Partial export: the zone has other record sets too"
	zoneComment    = "Hosted zone: "
	endComment     = "end of export"
)

var (
	zoneCommentPattern = regexp.MustCompile(`^` + zoneComment + `(public|private)(?: ([A-Za-z0-9]+))?$`)

	errCutShort = errors.New(`the export was cut short: its first line promises an "end of export" line, and there is none; ` +
		"export the zone again or, if you removed that line yourself, remove the first line too")
)

// A visibility says whether a hosted zone is public or private. It is empty if unknown.
type visibility string

const (
	public  visibility = "public"
	private visibility = "private"
)

func visibilityOf(zone changeset.Zone) visibility {
	if zone.Private {
		return private
	}
	return public
}

// exportNotes are what the comments of an export say.
type exportNotes struct {
	visibility visibility
	zoneID     string // only of a private zone, since an account often has several of one name
	partial    bool
}

func notesFor(zone changeset.Zone, sets []types.ResourceRecordSet) exportNotes {
	switch {
	case zone.Private || visibilityFromSOA(sets) == private:
		return exportNotes{visibility: private, zoneID: normalize.ZoneID(zone.ID)}
	case zone.ID == "": // the caller may know only the name
		return exportNotes{}
	}
	return exportNotes{visibility: public}
}

// header returns the first lines of an export whose comments start with sign.
func (n exportNotes) header(sign string) string {
	lines := sign + " " + startComment + "\n"
	zone := strings.TrimSpace(zoneComment + string(n.visibility) + " " + n.zoneID)
	if zoneCommentPattern.MatchString(zone) {
		lines += sign + " " + zone + "\n"
	}
	if n.partial {
		lines += sign + " " + partialComment + "\n"
	}
	return lines
}

// readExportNotes reads the comments of a file that may be an export, or several joined.
// It returns an error, with the notes, if an export has a start and no end.
func readExportNotes(content string) (exportNotes, error) {
	var notes exportNotes
	started, ended := 0, 0
	for line := range strings.Lines(content) {
		switch comment := commentOn(line); {
		case comment == "":
		case comment == startComment:
			started++
		case comment == endComment:
			ended = min(ended+1, started)
		case comment == partialComment:
			notes.partial = true
		case notes.visibility == "":
			if m := zoneCommentPattern.FindStringSubmatch(comment); m != nil {
				notes.visibility, notes.zoneID = visibility(m[1]), m[2]
			}
		}
	}
	if ended < started {
		return notes, errCutShort
	}
	return notes, nil
}

// commentOn returns the words of a short line that holds only a comment, or else "".
func commentOn(line string) string {
	const longest = 1024
	line = strings.TrimSpace(line)
	if line == "" || len(line) > longest || line[0] != '#' && line[0] != ';' {
		return ""
	}
	return strings.Join(strings.Fields(strings.TrimLeft(line, "#;")), " ")
}

// Route 53 gives every private zone the same name servers, and never gives those to a public
// zone. The SOA names one of the zone's servers.
var (
	privateSOA = regexp.MustCompile(`^ns-(0|512|1024|1536)\.awsdns-00\.`)
	publicSOA  = regexp.MustCompile(`^ns-\d+\.awsdns-([0-5]\d|6[0-3])\.`)
)

// visibilityFromSOA returns what the SOA shows, if Route 53 made it.
func visibilityFromSOA(sets []types.ResourceRecordSet) visibility {
	soa := findSOA(sets)
	if soa == nil || len(soa.ResourceRecords) == 0 {
		return ""
	}
	switch value := rrset.Get(soa.ResourceRecords[0].Value); {
	case privateSOA.MatchString(value):
		return private
	case publicSOA.MatchString(value):
		return public
	}
	return ""
}

func findSOA(sets []types.ResourceRecordSet) *types.ResourceRecordSet {
	for i := range sets {
		if normalize.Type(sets[i].Type) == types.RRTypeSoa {
			return &sets[i]
		}
	}
	return nil
}
