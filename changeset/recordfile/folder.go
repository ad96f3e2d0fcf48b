package recordfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/content"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
	"github.com/r53plan/r53plan/internal/textfile"
	"github.com/r53plan/r53plan/normalize"
)

// A Folder is the record files of a directory, one for each zone, in order of name.
type Folder []Entry

// An Entry is one file of a [Folder].
type Entry struct {
	Path string
	// Zone is the zone that the file is for. From [ReadDir], it has what the file says: the
	// name, whether it is private, and sometimes the ID. [Folder.Match] replaces it with the
	// account's zone. It is set for an invalid file too, as far as it is known.
	Zone changeset.Zone
	// Err says why the file cannot be used. It has the form of [Load]'s error.
	Err error

	// label has the zone's name, its visibility if known, and the ID in the file's name.
	// It is zero if the file does not say which zone it is for.
	label zoneLabel
	// isExport is as in identity.
	isExport bool
	opts     []Option
}

// ReadDir checks the record files in dir and finds the zone of each. Use this when a folder
// has a file for each zone; then call [Folder.Match], and [Entry.Load] for each file.
// The result holds no record sets, so its size does not depend on the zones'.
//
// A file's zone is given by its Origin field, its SOA or its leading $ORIGIN, or else by its
// name. Whether that zone is private is given by the name, as [FileNames] writes it, or else
// by the comment that [Write] adds, or else by an SOA that Route 53 made.
//
// It reads the files that end in .yaml, .yml, .json, .zone, .db or .dns, those that start with
// "db.", and any other that starts like a zone file. It skips hidden files, backups and
// subdirectories. The error is for a directory that cannot be read or has no record files.
func ReadDir(dir string, opts ...Option) (Folder, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, inFile(dir, err)
	}
	var folder Folder
	for _, file := range files {
		if path := filepath.Join(dir, file.Name()); isRecordFile(path) {
			folder = append(folder, readEntry(path, opts))
		}
	}
	if len(folder) == 0 {
		return nil, inFile(dir, errors.New("the folder has no record files, such as example.com.yaml, example.com.json or example.com.zone"))
	}
	return folder, nil
}

// Load reads the file with the options that [ReadDir] was given, and with its zone as the
// [Origin]. It returns e.Err if that is not nil.
func (e Entry) Load() (*File, error) {
	if e.Err != nil {
		return nil, e.Err
	}
	f, _, err := loadPath(e.Path, withOrigin(e.opts, e.Zone.Name))
	if err == nil && f.Partial {
		return nil, inFile(e.Path, errors.New("the file is a partial export, so applying it would delete the zone's other record sets; export the whole zone"))
	}
	return f, err
}

func withOrigin(opts []Option, zone string) []Option {
	return append(opts[:len(opts):len(opts)], Origin(zone))
}

var (
	// unusedFile matches hidden files, and the copies that editors, merges and people leave.
	unusedFile = regexp.MustCompile(`(?i)^[.#]|~$|\.(bak|backup|disabled|jnl|off|old|orig|rej|save|signed|swp|tmp)$`)
	// zoneFileStart matches comments and then a directive or an SOA.
	zoneFileStart = regexp.MustCompile(`(?i)\A(\s*;.*\n)*\s*(\$ORIGIN\s|\$TTL\s|(@|\S+(\s+(\d\w*|IN)){1,2})\s+SOA\s|;\s*r53plan\s)`)
)

// isRecordFile reports whether a file of a folder is meant to hold a zone.
func isRecordFile(path string) bool {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.Mode().IsRegular():
		return false
	case hasRecordExtension(name):
		return name[0] != '.'
	case unusedFile.MatchString(name):
		return false
	}
	return strings.HasPrefix(name, "db.") || startsLikeZoneFile(path)
}

func startsLikeZoneFile(path string) bool {
	const enough = 16 << 10
	f, err := os.Open(path)
	if err != nil {
		return true // so that the error is reported
	}
	defer f.Close()
	start, err := textfile.Read(io.LimitReader(f, enough), enough, nil)
	return err != nil || zoneFileStart.Match(start)
}

func readEntry(path string, opts []Option) Entry {
	f, found, loadErr := loadPath(path, withOrigin(opts, ""))
	label, err := found.label(parseFileName(filepath.Base(path)))
	if err != nil {
		return Entry{Path: path, Err: cmp.Or(loadErr, inFile(path, err))}
	}
	e := Entry{Path: path, label: label, isExport: found.isExport, opts: opts}
	e.Zone = changeset.Zone{Name: label.name.String(), Private: label.visibility == content.Private}
	if e.Zone.Private || label.id != "" {
		e.Zone.ID = cmp.Or(label.id, found.notes.ZoneID)
	}
	if loadErr != nil || found.zone == names.None || f.Partial {
		_, e.Err = e.Load() // with the origin that the name gives
	}
	return e
}

// An identity is what a file's content says of its zone. Any of its fields may be zero.
type identity struct {
	zone    normalize.Name
	notes   content.Notes
	fromSOA content.Visibility
	// isExport means that the file is JSON or YAML with an SOA, which people do not write by hand.
	// It came from one particular zone, even if it does not say whether that was public.
	isExport bool
}

// label completes what a file's name says with what its content does.
func (id identity) label(named zoneLabel) (zoneLabel, error) {
	label := zoneLabel{
		name:       cmp.Or(id.zone, named.name),
		visibility: cmp.Or(named.visibility, id.notes.Visibility, id.fromSOA),
		id:         named.id,
	}
	switch {
	case label.name == names.None:
		return zoneLabel{}, errors.New("the file has no Origin, $ORIGIN or SOA, and its name is not a zone's; name it like example.com.yaml")
	case id.notes.Visibility != "" && id.notes.Visibility != label.visibility:
		return zoneLabel{}, fmt.Errorf("the file's name says that its zone is %s, but its \"Hosted zone\" comment says %s; correct one of them",
			label.visibility, id.notes.Visibility)
	}
	return label, nil
}
