package recordfile_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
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
