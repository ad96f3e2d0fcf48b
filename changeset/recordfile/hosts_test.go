package recordfile_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/r53plan/r53plan/changeset/recordfile"
)

func TestHostsExports(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/hosts.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for pair := range slices.Chunk(archive.Files, 2) {
		export, want := pair[0], pair[1]
		t.Run(export.Name, func(t *testing.T) {
			f := load(t, export.Name, string(export.Data))
			got := lines(f.Sets)
			for _, w := range f.Warnings {
				got = append(got, w.Error())
			}
			if diff := cmp.Diff(string(want.Data), strings.Join(got, "\n")+"\n"); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestOlderCloudflareExport(t *testing.T) {
	const records = "$ORIGIN .\n@\t3600\tIN\tSOA\tns.example.net.\troot.example.com.\t(\n\t1 ; serial\n\t2 3 4\n\t5)\n" +
		"example.com.\t300\tIN\tNS\tREPLACE&ME$WITH^YOUR@NAMESERVER.\n" +
		"_dmarc.example.com.\t1\tIN\tTXT\t\"v=DMARC1\\; p=none\"\n"
	const header = ";; \n;; Domain:     example.com\n;; Exported:   2018-01-02 03:04:05\n"
	want := []string{
		"example.com. 3600 SOA ns.example.net. root.example.com. 1 2 3 4 5",
		"example.com. 300 NS REPLACE&ME$WITH^YOUR@NAMESERVER.",
		`_dmarc.example.com. 300 TXT "v=DMARC1; p=none"`,
	}
	wantLines(t, "export.txt", header+records, want...)
	sets, err := recordfile.Read(strings.NewReader(header+records), "export.txt")
	if err != nil || !slices.Equal(lines(sets), want) {
		t.Errorf("with no origin, got %q, %v", lines(sets), err)
	}
	if got := lines(load(t, "export.txt", records).Sets)[0]; got != want[0] {
		t.Errorf("with no comments, got %s", got)
	}

	_, err = read("export.txt", strings.ReplaceAll(header+records, "example.com", "example.org"))
	wantOnlyError(t, err, "export.txt", 5, "another zone: example.org.")
	_, err = recordfile.Read(strings.NewReader(records), "export.txt")
	wantOnlyError(t, err, "export.txt", 2, "write the zone's name")
}
