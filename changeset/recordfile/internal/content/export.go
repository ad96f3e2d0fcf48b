package content

import (
	"errors"
	"regexp"
	"strings"
)

// The comments of a YAML or zone-file export. They are a saved format.
const (
	startComment   = `r53plan export: incomplete without its "end of export" line`
	zoneComment    = "Hosted zone: "
	partialComment = "Partial export: the zone has other record sets too"
	endComment     = "end of export"
)

var (
	zoneCommentPattern = regexp.MustCompile(`^` + zoneComment + `(public|private)(?: ([A-Za-z0-9]+))?$`)

	errCutShort = errors.New(`the export was cut short: its first line promises an "end of export" line, and there is none; ` +
		"export the zone again or, if you removed that line yourself, remove the first line too")
)

// A Visibility says whether a hosted zone is public or private. It is empty if unknown.
type Visibility string

// The visibilities, as comments and file names give them.
const (
	Public  Visibility = "public"
	Private Visibility = "private"
)

// Notes are what the comments of an export say.
type Notes struct {
	Visibility Visibility
	ZoneID     string // written only for a private zone, of which an account often has several
	Partial    bool
}

// Header returns the first lines of an export whose comments start with sign.
func (n Notes) Header(sign string) string {
	lines := sign + " " + startComment + "\n"
	zone := strings.TrimSpace(zoneComment + string(n.Visibility) + " " + n.ZoneID)
	if zoneCommentPattern.MatchString(zone) {
		lines += sign + " " + zone + "\n"
	}
	if n.Partial {
		lines += sign + " " + partialComment + "\n"
	}
	return lines
}

// Footer returns the last line of an export whose comments start with sign.
func Footer(sign string) string { return sign + " " + endComment + "\n" }

// ReadNotes reads the comments of a file that may be an export, or several joined. It returns
// an error, with the notes, if an export has its header and not its footer.
func ReadNotes(text string) (Notes, error) {
	var notes Notes
	started, ended := 0, 0
	for line := range strings.Lines(text) {
		switch comment := commentOn(line); {
		case comment == "":
		case comment == startComment:
			started++
		case comment == endComment:
			ended = min(ended+1, started)
		case comment == partialComment:
			notes.Partial = true
		case notes.Visibility == "":
			if m := zoneCommentPattern.FindStringSubmatch(comment); m != nil {
				notes.Visibility, notes.ZoneID = Visibility(m[1]), m[2]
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
