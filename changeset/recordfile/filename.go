package recordfile

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/normalize"
)

// FileNames returns the name of each zone's file in a folder, by the same indexes. Pass all
// the zones of the account, because a name says only as much as tells its zone from the others:
//
//	example.com.yaml                  a public zone
//	example.com@private.yaml          a private zone
//	example.com@private-Z0123.yaml    one of several private zones of that name
//	0%2f25.2.0.192.in-addr.arpa.yaml  the zone 0/25.2.0.192.in-addr.arpa
//
// The names are valid, and differ, on Linux, macOS and Windows. [ReadDir] reads them back.
func FileNames(zones []changeset.Zone, format Format) ([]string, error) {
	if err := format.check(); err != nil {
		return nil, err
	}
	counts := map[zoneLabel]int{}
	labels := make([]zoneLabel, len(zones))
	for i, z := range zones {
		name, err := normalize.ParseName(z.Name)
		if err != nil {
			return nil, fmt.Errorf("the zone's %w", err)
		}
		labels[i] = zoneLabel{name: name, visibility: visibilityOf(z)}
		counts[labels[i]]++
	}
	fileNames := make([]string, len(zones))
	taken := map[string]bool{}
	for i, label := range labels {
		// JSON has no comment in which to say that it is not for the private zone of that name.
		needsPublic := format == JSON && counts[zoneLabel{name: label.name, visibility: content.Private}] > 0
		switch {
		case counts[label] > 1:
			label.id = normalize.ZoneID(zones[i].ID)
		case label.visibility == content.Public && !needsPublic:
			label.visibility = ""
		}
		fileNames[i] = label.fileName("." + string(format))
		if taken[strings.ToLower(fileNames[i])] {
			return nil, fmt.Errorf("several zones have the name %s, and need different IDs to get a file each", label.name)
		}
		taken[strings.ToLower(fileNames[i])] = true
	}
	return fileNames, nil
}

// A zoneLabel is what a file's name says of its zone. Any of its fields may be zero.
type zoneLabel struct {
	name       normalize.Name
	visibility content.Visibility
	id         string
}

var (
	// recordExtensions mark the files of a folder that hold a zone, whatever is in them.
	recordExtensions = []string{".yaml", ".yml", ".json", ".zone", ".db", ".dns"}

	labelSuffix   = regexp.MustCompile(`(?i)@(public|private)(?:-([a-z0-9]+))?$`)
	percentEscape = regexp.MustCompile(`%[0-9a-fA-F]{2}`)
	windowsDevice = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

func (l zoneLabel) fileName(extension string) string {
	name := escapeForFile(l.name)
	if l.visibility != "" {
		name += "@" + string(l.visibility)
	}
	if l.id != "" {
		name += "-" + url.PathEscape(l.id)
	}
	return name + extension
}

// escapeForFile replaces Route 53's octal escapes with percent escapes. It shortens a name
// that a file system could not hold; the file's Origin or SOA has all of it.
func escapeForFile(name normalize.Name) string {
	const longest = 180
	parts := strings.Split(name.Bare(), `\`)
	escaped := parts[0]
	for _, part := range parts[1:] {
		b, _ := dnsname.Octal(part) // every escape in a Name is octal
		escaped += fmt.Sprintf("%%%02x%s", b, part[3:])
	}
	if windowsDevice.MatchString(escaped) {
		escaped = fmt.Sprintf("%%%02x%s", escaped[0], escaped[1:])
	}
	if len(escaped) > longest {
		return fmt.Sprintf("%.*s-%.8x", longest-17, escaped, sha256.Sum256([]byte(escaped)))
	}
	return escaped
}

// parseFileName reads the names that FileNames gives, and those that people do, such as
// db.example.com and example.com.txt.
func parseFileName(name string) zoneLabel {
	extension := filepath.Ext(name)
	if hasRecordExtension(name) || strings.EqualFold(extension, ".txt") {
		name = strings.TrimSuffix(name, extension)
	} else {
		name = strings.TrimPrefix(name, "db.")
	}
	var label zoneLabel
	if m := labelSuffix.FindStringSubmatch(name); m != nil {
		name = strings.TrimSuffix(name, m[0])
		label.visibility, label.id = content.Visibility(strings.ToLower(m[1])), m[2]
	}
	label.name = names.Parse(percentEscape.ReplaceAllStringFunc(name, func(escape string) string {
		b, _ := url.PathUnescape(escape) // the pattern matches only valid ones
		return string(dnsname.AppendOctal(nil, b[0]))
	}))
	return label
}

func hasRecordExtension(name string) bool {
	return slices.Contains(recordExtensions, strings.ToLower(filepath.Ext(name)))
}
