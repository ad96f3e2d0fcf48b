package recordfile_test

import (
	"fmt"
	"strings"
	"testing"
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
