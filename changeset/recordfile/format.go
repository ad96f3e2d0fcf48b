package recordfile

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/cursor"
)

// A Format is a notation for record sets.
type Format string

// The formats, under the names that a flag would give them.
const (
	YAML     Format = "yaml"
	JSON     Format = "json"
	ZoneFile Format = "zone"
)

var commentSigns = map[Format]string{YAML: "#", ZoneFile: ";"}

func (f Format) check() error {
	if f != YAML && f != JSON && f != ZoneFile {
		return fmt.Errorf("the format %.80q is not %s, %s or %s", f, YAML, JSON, ZoneFile)
	}
	return nil
}

// yamlStart matches a directive, a document marker, a list item or a key.
var yamlStart = regexp.MustCompile(`^(%|---|[-?](\s|$)|[^;\s]+\s*:(\s|$))`)

func formatOf(name, text string) Format {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json":
		return JSON
	case ".yaml", ".yml":
		return YAML
	}
	const enough = 1024 // YAML allows no longer key
	bracketed := JSON
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case line == "":
		case line[0] == '#':
			bracketed = YAML // JSON has no comments
		case line[0] == '{' || line[0] == '[':
			return bracketed
		case yamlStart.MatchString(line[:min(len(line), enough)]):
			return YAML
		default:
			return ZoneFile
		}
	}
	return YAML // only comments
}

// newCursor parses a text whose format is JSON or YAML.
func newCursor(format Format, text string) (cursor.Cursor, error) {
	if format == YAML {
		return cursor.YAML(text)
	}
	return cursor.JSON(text)
}
