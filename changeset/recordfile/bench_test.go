package recordfile_test

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/r53plan/r53plan/changeset/recordfile"
)

func BenchmarkRead(b *testing.B) {
	for _, f := range []struct{ format, head, set, between, tail string }{
		{
			"json", "{\"ResourceRecordSets\": [\n",
			`  {"Name": "h%d.example.com.", "Type": "%s", "TTL": 300, "ResourceRecords": [{"Value": %q}]}`, ",\n", "]}",
		},
		{"yaml", "ResourceRecordSets:\n", "- Name: h%d.example.com.\n  Type: %s\n  TTL: 300\n  ResourceRecords:\n  - Value: %q", "\n", ""},
		{"zone", "", "h%d 300 IN %s %s", "\n", ""},
	} {
		for _, n := range []int{10, 10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", f.format, n), func(b *testing.B) {
				sets := make([]string, n)
				for i := range sets {
					r := [][2]string{{"A", "192.0.2.1"}, {"CNAME", "www.example.net."}, {"TXT", `"v=spf1 -all"`}}[i%3]
					sets[i] = fmt.Sprintf(f.set, i, r[0], r[1])
				}
				text := f.head + strings.Join(sets, f.between) + f.tail
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					if got, err := read("a."+f.format, text); len(got) != n {
						b.Fatalf("got %d sets, %v", len(got), err)
					}
				}
			})
		}
	}
}

// BenchmarkWrite and BenchmarkReadBack use a mixed zone, in a shuffled order.
func BenchmarkWrite(b *testing.B) {
	forEachExport(b, func(b *testing.B, format recordfile.Format, sets []set) {
		for b.Loop() {
			if err := recordfile.Write(io.Discard, format, testZone, sets); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkReadBack(b *testing.B) {
	forEachExport(b, func(b *testing.B, format recordfile.Format, sets []set) {
		text := written(b, format, sets...)
		for b.Loop() {
			if got, err := read("stdin", text); len(got) != len(sets) {
				b.Fatalf("got %d sets, %v", len(got), err)
			}
		}
	})
}

func forEachExport(b *testing.B, run func(*testing.B, recordfile.Format, []set)) {
	for _, format := range formats {
		for _, n := range []int{10, 10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", format, n), func(b *testing.B) {
				sets := ordinarySets(format, n)
				rand.New(rand.NewPCG(1, 2)).Shuffle(len(sets), func(i, j int) { sets[i], sets[j] = sets[j], sets[i] })
				b.ReportAllocs()
				run(b, format, sets)
			})
		}
	}
}

func BenchmarkRejectOversized(b *testing.B) {
	inputs := oversized()
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := read(name, inputs[name].text); err == nil {
					b.Fatal("not rejected")
				}
			}
		})
	}
}
