package recordfile_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/r53plan/r53plan/changeset/recordfile"
)

var (
	commentedFormats = []recordfile.Format{recordfile.YAML, recordfile.ZoneFile}

	exportedSets = []set{
		plain("example.com.", "MX", 3600, "10 mail.example.com.", "20 mail.example.net."),
		plain("a.example.com.", "TXT", 300, `"# end of export"`, `"; end of export"`),
		plain("www.example.com.", "A", 86400, "192.0.2.123"),
	}

	// edits change an export as editors and version control do.
	edits = map[string]func(string) string{
		"unchanged":        func(s string) string { return s },
		"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
		"BOM":              func(s string) string { return "\ufeff" + s },
		"trailing spaces":  strings.NewReplacer("\n", " \t\n").Replace,
		"blank lines":      func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n\n") },
		"no final newline": strings.TrimSpace,
		"comments respaced": strings.NewReplacer("# r53plan export", "#r53plan\texport", "; r53plan ", ";;  r53plan  ",
			"\n# end of", "\n  #end  of", "\n; end of", "\n\t;end  of").Replace,
		"comment above": func(s string) string { return s[:1] + " Ask before changing this.\n" + s },
		"UTF-16": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		},
	}
)

func TestExportCutAtAnyByteIsRejectedOrWhole(t *testing.T) {
	for _, format := range commentedFormats {
		for name, edit := range edits {
			t.Run(string(format)+" "+name, func(t *testing.T) {
				export := edit(written(t, format, exportedSets...))
				wantSets(t, "backup", export, exportedSets...)
				for n := range len(export) {
					sets, err := read("backup", export[:n])
					if err == nil && !slices.Equal(lines(sets), lines(exportedSets)) {
						t.Fatalf("%q reads as %q", export[:n], lines(sets))
					}
				}
			})
		}
	}
}

func TestExportsCanBeEdited(t *testing.T) {
	added := plain("new.example.com.", "A", 60, "192.0.2.9")
	for format, record := range map[recordfile.Format]string{
		recordfile.YAML:     "- {Name: new, Type: A, TTL: 60, ResourceRecords: [192.0.2.9]}\n",
		recordfile.ZoneFile: "new 60 A 192.0.2.9\n",
	} {
		export := written(t, format, exportedSets...)
		wantSets(t, "backup", export+record, append(slices.Clone(exportedSets), added)...)

		all := strings.SplitAfter(strings.TrimSpace(export), "\n")
		wantSets(t, "backup", strings.Join(all[1:len(all)-1], ""), exportedSets...)

		_, err := read("backup", strings.Join(all[:len(all)-1], ""))
		wantOnlyError(t, err, "backup", 0, "cut short")
	}
}

func TestCutExportInsideAnotherFile(t *testing.T) {
	export := written(t, recordfile.ZoneFile, exportedSets...)
	cut, _, _ := strings.Cut(export, "www")
	for _, joined := range []string{export + cut, cut + export} {
		_, err := read("joined", joined)
		wantOnlyError(t, err, "joined", 0, "cut short")
	}
	dir := folderOf(t, map[string]string{"main.zone": "$INCLUDE part.zone\n", "part.zone": cut})
	_, err := recordfile.ReadFile(filepath.Join(dir, "main.zone"), recordfile.AllowInclude())
	wantOnlyError(t, err, filepath.Join(dir, "part.zone"), 0, "cut short")
}

func TestExportIsCalledPublicOnlyIfThatIsKnown(t *testing.T) {
	for server, want := range map[string]string{
		"ns.example.net.":          "",
		"ns-7.awsdns-00.com.":      "# Hosted zone: public\n",
		"ns-1536.awsdns-00.co.uk.": "# Hosted zone: private Z1\n",
	} {
		var out strings.Builder
		soa := plain("example.com.", "SOA", 900, server+" admin.example.net. 1 2 3 4 5")
		if err := recordfile.Write(&out, recordfile.YAML, publicZone("example.com", "Z1"), []set{soa}); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(out.String(), " line\n"+want+"Origin:") {
			t.Errorf("%s: want the comment %q in:\n%s", server, want, &out)
		}
	}
}

func TestPartialExport(t *testing.T) {
	for _, format := range formats {
		var out strings.Builder
		if err := recordfile.Write(&out, format, testZone, exportedSets, recordfile.Partial); err != nil {
			t.Fatal(err)
		}
		f := load(t, "part", out.String())
		if diff := cmp.Diff(lines(exportedSets), lines(f.Sets)); diff != "" || !f.Partial {
			t.Errorf("%s: Partial is %t (-want +got):\n%s", format, f.Partial, diff)
		}
		if load(t, "whole", written(t, format, exportedSets...)).Partial {
			t.Errorf("%s: a whole export is partial", format)
		}
	}
}

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
