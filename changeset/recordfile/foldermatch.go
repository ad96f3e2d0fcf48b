package recordfile

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
	"github.com/r53plan/r53plan/normalize"
)

// ErrNoZone is the cause in an [Entry] whose zone the account does not have.
var ErrNoZone = errors.New("the account has no hosted zone for this file")

// Match returns a copy of the folder in which each entry has its zone from among an
// account's zones. An entry gets an Err if no zone fits it ([ErrNoZone]), if several do, or
// if another file is for the same zone. Its Zone has no ID unless one zone fits.
//
// A file for a public zone never fits a private one, nor the reverse. A file that does not
// say fits both, but JSON or YAML with an SOA is taken for an export, which goes to a private
// zone only if it says so. An ID in a file's name fits only that zone.
func (f Folder) Match(zones []changeset.Zone) Folder {
	byName := make(map[normalize.Name][]changeset.Zone, len(zones))
	for _, z := range zones {
		name := names.Parse(z.Name)
		byName[name] = append(byName[name], z)
	}
	matched := slices.Clone(f)
	var found []int
	for i := range matched {
		e := &matched[i]
		if e.label.name == names.None {
			continue
		}
		zone, err := e.chooseZone(byName[e.label.name])
		if err != nil {
			e.Zone.ID = ""
			e.Err = cmp.Or(e.Err, inFile(e.Path, err))
			continue
		}
		e.Zone = zone
		found = append(found, i)
	}
	matched.rejectDuplicates(found)
	return matched
}

// Offline returns a copy of the folder in which two files for one zone each have an Err.
// Use this in place of [Folder.Match] when the account's zones are not known. A file that
// does not say that its zone is private counts as public.
func (f Folder) Offline() Folder {
	checked := slices.Clone(f)
	var found []int
	for i, e := range checked {
		if e.label.name != names.None {
			found = append(found, i)
		}
	}
	checked.rejectDuplicates(found)
	return checked
}

// chooseZone returns the entry's zone from among those that have its name.
func (e Entry) chooseZone(sameName []changeset.Zone) (changeset.Zone, error) {
	fitting := slices.DeleteFunc(slices.Clone(sameName), func(z changeset.Zone) bool {
		return e.label.visibility != "" && e.label.visibility != visibilityOf(z)
	})
	withID := slices.IndexFunc(fitting, func(z changeset.Zone) bool {
		return e.Zone.ID != "" && strings.EqualFold(normalize.ZoneID(z.ID), e.Zone.ID)
	})
	switch {
	case withID >= 0:
		return fitting[withID], nil
	case len(sameName) == 0:
		return changeset.Zone{}, fmt.Errorf("%w: none has the name %s", ErrNoZone, e.label.name)
	case len(fitting) == 0:
		return changeset.Zone{}, fmt.Errorf("%w: it is for a %s zone, and %s is %s", ErrNoZone, e.label.visibility, e.label.name, visibilityOf(sameName[0]))
	case e.label.id != "":
		// The file is one of several, so even an only zone may be another file's.
		return changeset.Zone{}, fmt.Errorf("no %s zone %s has the ID %s; to use the file for another, rename it to %s",
			e.label.visibility, e.label.name, e.label.id, e.namesFor(fitting))
	case len(fitting) > 1:
		return changeset.Zone{}, fmt.Errorf("the file fits %d hosted zones of the name %s; to choose one, rename it to %s",
			len(fitting), e.label.name, e.namesFor(fitting))
	case e.isExport && e.label.visibility == "" && fitting[0].Private:
		return changeset.Zone{}, fmt.Errorf("the file may be the export of a public zone, and the account's %s is private; if it is for that zone, rename it to %s",
			e.label.name, e.namesFor(fitting))
	}
	return fitting[0], nil
}

// namesFor lists the file names that would tie the entry to each of some zones.
func (e Entry) namesFor(zones []changeset.Zone) string {
	extension := "." + string(ZoneFile)
	if hasRecordExtension(e.Path) {
		extension = filepath.Ext(e.Path)
	}
	counts := map[bool]int{}
	for _, z := range zones {
		counts[z.Private]++
	}
	var choices []string
	for _, z := range zones {
		label := zoneLabel{name: e.label.name, visibility: visibilityOf(z)}
		if counts[z.Private] > 1 { // an ID ties the file to one account, so it is a last resort
			label.id = normalize.ZoneID(z.ID)
		}
		choices = append(choices, label.fileName(extension))
	}
	return strings.Join(choices, " or ")
}

// rejectDuplicates sets the Err of those entries, among the indexes, that share a zone.
func (f Folder) rejectDuplicates(indexes []int) {
	first := make(map[zoneLabel]int, len(indexes))
	for _, i := range indexes {
		e := &f[i]
		zone := zoneLabel{e.label.name, visibilityOf(e.Zone), strings.ToUpper(e.Zone.ID)}
		j, seen := first[zone]
		if !seen {
			first[zone] = i
			continue
		}
		e.rejectAsDuplicate(f[j].Path)
		f[j].rejectAsDuplicate(e.Path)
	}
}

func (e *Entry) rejectAsDuplicate(otherPath string) {
	err := fmt.Errorf("%s is for the zone %s too; keep one file for each zone", filepath.Base(otherPath), e.label.name)
	e.Err = cmp.Or(e.Err, inFile(e.Path, err))
}
