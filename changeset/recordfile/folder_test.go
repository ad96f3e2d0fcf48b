package recordfile_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/recordfile"
)

func publicZone(name, id string) changeset.Zone { return changeset.Zone{Name: name, ID: id} }

func privateZone(name, id string) changeset.Zone {
	return changeset.Zone{Name: name, ID: id, Private: true}
}

// exportOf returns the export of a zone with an SOA that names server, and a TXT of its ID.
func exportOf(t *testing.T, format recordfile.Format, zone changeset.Zone, server string) string {
	t.Helper()
	var out strings.Builder
	sets := []set{plain(zone.Name, "SOA", 900, server+" admin.example.net. 1 2 3 4 5"), plain(zone.Name, "TXT", 60, `"`+zone.ID+`"`)}
	if err := recordfile.Write(&out, format, zone, sets, recordfile.KnownVisibility); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func readDir(t *testing.T, files map[string]string) recordfile.Folder {
	t.Helper()
	folder, err := recordfile.ReadDir(folderOf(t, files))
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestFileNames(t *testing.T) {
	zones := []changeset.Zone{
		publicZone("Example.com.", "Z1"), privateZone("example.com", "Z2"),
		privateZone("corp", "/hostedzone/Z3"), privateZone("corp", "Z4"),
		publicZone(`0\05725.2.0.192.in-addr.arpa.`, "Z5"), publicZone("bücher.example", "Z6"), publicZone("aux.example.com", "Z7"),
	}
	want := []string{
		"example.com.yaml", "example.com@private.yaml", "corp@private-Z3.yaml", "corp@private-Z4.yaml",
		"0%2f25.2.0.192.in-addr.arpa.yaml", "xn--bcher-kva.example.yaml", "%61ux.example.com.yaml",
	}
	if got, err := recordfile.FileNames(zones, recordfile.YAML); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
	for _, zones := range [][]changeset.Zone{{{Name: "a..b"}}, {{Name: "a.b"}, {Name: "A.b"}}} {
		if got, err := recordfile.FileNames(zones, recordfile.YAML); err == nil {
			t.Errorf("%v: got %q", zones, got)
		}
	}
}

func TestFolderRoundTrips(t *testing.T) {
	long := strings.Repeat(strings.Repeat("/", 60)+".", 3)
	distinct := []changeset.Zone{
		publicZone("example.com", "Z1"), privateZone("example.com", "Z2"), privateZone("corp.internal", "Z3"),
		publicZone("example.com.private", "Z4"), publicZone("example.com@private", "Z5"), publicZone("db.example.com", "Z6"),
		publicZone("0/25.2.0.192.in-addr.arpa", "Z7"), publicZone("0%2f25.2.0.192.in-addr.arpa", "Z8"),
		publicZone(`a\056b.example.com`, "Z9"), publicZone("a.b.example.com", "Z10"), publicZone(`\056\056\057\134\040\344.example`, "Z11"),
		publicZone(long+"com", "Z12"), publicZone(long+"net", "Z13"), publicZone("nul", "Z14"), publicZone("example.bak", "Z15"),
	}
	several := []changeset.Zone{
		privateZone("example.net", "Z20"), privateZone("example.net", "Z21"), publicZone("example.net", "Z22"), publicZone("example.net", "Z23"),
	}
	portable := regexp.MustCompile(`^[\w%][\w%@.-]{1,230}$`)
	for _, format := range formats {
		for _, c := range []struct {
			zones    []changeset.Zone
			idSuffix string // in the account that the folder is applied to
		}{{slices.Concat(distinct, several), ""}, {distinct, "NEW"}} {
			names, err := recordfile.FileNames(c.zones, format)
			if err != nil {
				t.Fatal(err)
			}
			files := map[string]string{}
			account := slices.Clone(c.zones)
			for i, zone := range c.zones {
				if !portable.MatchString(names[i]) {
					t.Errorf("the name %q is not portable", names[i])
				}
				files[strings.ToLower(names[i])] = exportOf(t, format, zone, "ns.example.net.")
				account[i].ID += c.idSuffix
			}
			folder := readDir(t, files)
			if len(folder) != len(c.zones) {
				t.Errorf("%s: %d files for %d zones", format, len(folder), len(c.zones))
			}
			for i, e := range folder.Match(account) {
				f, err := e.Load()
				if err != nil {
					t.Fatal(err)
				}
				if from := strings.Trim(*f.Sets[1].ResourceRecords[0].Value, `"`); from+c.idSuffix != e.Zone.ID {
					t.Errorf("%s came from %s and goes to %s", e.Path, from, e.Zone.ID)
				}
				if offline := folder.Offline()[i]; offline.Err != nil || offline.Zone.Private != e.Zone.Private {
					t.Errorf("offline, %s is %+v", e.Path, offline)
				}
			}
		}
	}
}

func TestHandMadeFolder(t *testing.T) {
	const record = "www 60 A 192.0.2.1\n"
	folder := readDir(t, map[string]string{
		"a.example.yaml":             "- {Name: www.a.example, Type: A, TTL: 60, ResourceRecords: [192.0.2.1]}",
		"anything.YML":               "Origin: b.example\nResourceRecordSets: [{Name: www, Type: A, TTL: 60, ResourceRecords: [192.0.2.1]}]",
		"C.example.zone":             record,
		"db.192.0.2":                 "$ORIGIN d.example.\n" + record,
		"db.e.example":               "$TTL 60\n" + record,
		"f.example":                  "; ours\n\n$TTL 60\n" + record,
		"g.example.txt":              "\ufeff;; Domain: g.example\r\n$ORIGIN g.example.\r\n" + record,
		"h%2fi.example@private.zone": record,

		"README.md":          "# Zones\n\n$ORIGIN x.example.\n",
		"notes.txt":          "The SOA is Route 53's.\n",
		"Makefile":           "all:\n",
		".yamllint.yaml":     "extends: default\n",
		"._a.example.yaml":   "\x00\x05",
		"a.example.yaml~":    "[]",
		"db.e.example.bak":   "$ORIGIN e.example.\n" + record,
		"old.zone/x.example": "$ORIGIN x.example.\n" + record,
	})
	var got []string
	for _, e := range folder.Offline() {
		f, err := e.Load()
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprint(e.Zone.Name, " ", e.Zone.Private, " ", *f.Sets[0].Name))
	}
	want := []string{
		"c.example. false www.c.example.", "a.example. false www.a.example", "b.example. false www.b.example.",
		"d.example. false www.d.example.", "e.example. false www.e.example.", "f.example. false www.f.example.",
		"g.example. false www.g.example.", `h\057i.example. true www.h\057i.example.`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if _, err := recordfile.ReadDir(folderOf(t, map[string]string{"README.md": "Soon."})); err == nil {
		t.Error("a folder with no record files was read")
	}
}

func TestMatch(t *testing.T) {
	const byHand = "Origin: example.com\nResourceRecordSets: []\n"
	pub, a, b := publicZone("example.com", "ZP"), privateZone("example.com", "ZA"), privateZone("example.com", "ZB")
	export := func(z changeset.Zone) string { return exportOf(t, recordfile.YAML, z, "ns.example.net.") }
	listed := func(server string) string { return exportOf(t, recordfile.JSON, pub, server) }
	cutInOrigin, _, _ := strings.Cut(export(pub), "m.\n")
	type (
		files = map[string]string
		zones = []changeset.Zone
	)
	for _, c := range []struct {
		why   string
		files files
		zones zones
		want  []string // for each file, its zone's ID, a space, and a pattern for its error
	}{
		{"a file that does not say fits an only zone", files{"x.yaml": byHand}, zones{a}, []string{"ZA <nil>"}},
		{"but not one of several", files{"x.yaml": byHand}, zones{pub, a, b},
			[]string{" .*fits 3 .*example.com@public.yaml or example.com@private-ZA.yaml or example.com@private-ZB.yaml"}},
		{"even if the other has a file", files{"x.yaml": byHand, "y.yaml": export(a)}, zones{pub, a}, []string{" .*fits 2", "ZA <nil>"}},
		{"a comment can say", files{"x.yaml": "# Hosted zone: public\n" + byHand}, zones{pub, a}, []string{"ZP <nil>"}},
		{"renamed exports", files{"1.yaml": export(b), "2.yaml": export(pub), "3.yaml": export(a)}, zones{pub, a, b},
			[]string{"ZB <nil>", "ZP <nil>", "ZA <nil>"}},
		{"public never fits private", files{"x.yaml": export(pub)}, zones{a}, []string{" .*no hosted zone.*for a public zone"}},
		{"nor the reverse", files{"x.yaml": export(a)}, zones{pub}, []string{" .*no hosted zone.*for a private zone"}},
		{"Route 53's SOAs say which", files{"1.json": listed("ns-1536.awsdns-00.co.uk."), "2.json": listed("ns-7.awsdns-00.com.")},
			zones{pub, a}, []string{"ZA <nil>", "ZP <nil>"}},
		{"JSON that does not say goes to a public zone", files{"x.json": listed("ns.example.net.")}, zones{pub}, []string{"ZP <nil>"}},
		{"but not to a private one", files{"x.json": listed("ns.example.net.")}, zones{a}, []string{" .*rename it to example.com@private.json"}},
		{"nor does YAML", files{"x.yaml": strings.Replace(export(pub), "# Hosted zone: public", "", 1)}, zones{a}, []string{" .*example.com@private.yaml"}},
		{"a name and a comment that disagree", files{"example.com@private.yaml": export(pub)}, zones{pub, a}, []string{" .*correct one"}},
		{"the name's ID overrides the comment's", files{"example.com@private-ZB.yaml": export(a)}, zones{a, b}, []string{"ZB <nil>"}},
		{"one of several never goes to another", files{"example.com@private-ZB.yaml": export(b)}, zones{a},
			[]string{" .*has the ID ZB.*rename it to example.com@private.yaml"}},
		{"two files for one zone", files{"x.yaml": byHand, "y.yaml": export(a)}, zones{a}, []string{"ZA .*y.yaml is for the zone", "ZA .*x.yaml is for"}},
		{"an invalid file keeps its zone", files{"example.com.yaml": "[{"}, zones{pub}, []string{"ZP .*invalid YAML"}},
		{"so does one that is cut in its origin", files{"example.com.yaml": cutInOrigin}, zones{pub}, []string{"ZP .*cut short"}},
		{"a name that is not the records' zone", files{"prod.yaml": "- {Name: www.example.com., Type: A}"}, zones{pub}, []string{" .*another zone"}},
		{"a name that is no zone's", files{"a..b.yaml": "[]"}, zones{pub}, []string{" .*its name is not a zone's"}},
		{"a partial export", files{"x.yaml": "# Partial export: the zone has other record sets too\n" + byHand}, zones{pub}, []string{"ZP .*partial export"}},
	} {
		for i, e := range readDir(t, c.files).Match(c.zones) {
			if got := fmt.Sprint(e.Zone.ID, " ", e.Err); !regexp.MustCompile("^" + c.want[i]).MatchString(got) {
				t.Errorf("%s: %s: got %q, want %q", c.why, filepath.Base(e.Path), got, c.want[i])
			}
		}
	}

	e := readDir(t, files{"x.yaml": export(a)}).Match(nil)[0]
	if !errors.Is(e.Err, recordfile.ErrNoZone) || e.Zone.Name != "example.com." || !e.Zone.Private {
		t.Errorf("with no zones, got %+v", e)
	}
	for _, e := range readDir(t, files{"x.yaml": byHand, "y.yaml": export(pub)}).Offline() {
		wantOnlyError(t, e.Err, e.Path, 0, "keep one file")
	}
}
