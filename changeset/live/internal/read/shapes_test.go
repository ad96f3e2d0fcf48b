package read

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// A shape gives the name, relative to the zone, of record set i.
type shape func(i int, r *rand.Rand) string

func (s shape) sets(n int) []zt.Set {
	r := rand.New(rand.NewPCG(53, uint64(n)))
	sets := []zt.Set{zt.A("www", 1), zt.A("api", 1), zt.A("*", 1), zt.Plain("_dmarc", "TXT", `"v=DMARC1"`)}
	for i := range n {
		sets = append(sets, zt.A(s(i, r), 1))
	}
	return sets
}

func word(r *rand.Rand) string {
	const consonants, vowels = "bccddfgghklmmnppprrssssttvw", "aaeeiioou"
	var letters []byte
	for range 2 + r.IntN(3) {
		letters = append(letters, consonants[r.IntN(len(consonants))], vowels[r.IntN(len(vowels))])
	}
	return string(letters)
}

func pick(i int, from ...string) string { return from[i%len(from)] }

var shapes = map[string]shape{
	"padded numbers":      func(i int, _ *rand.Rand) string { return fmt.Sprintf("h%05d", i) },
	"bare numbers":        func(i int, _ *rand.Rand) string { return fmt.Sprint(i) },
	"prefix and number":   func(i int, _ *rand.Rand) string { return fmt.Sprint("customer-", i) },
	"words":               func(_ int, r *rand.Rand) string { return word(r) },
	"words in one branch": func(_ int, r *rand.Rand) string { return word(r) + ".svc.prod" },
	"prefix and word":     func(_ int, r *rand.Rand) string { return "app-" + word(r) },
	"hashes":              func(_ int, r *rand.Rand) string { return fmt.Sprintf("pr-%08x.preview", r.Uint32()) },
	"reverse addresses":   func(i int, _ *rand.Rand) string { return fmt.Sprintf("%d.%d", i%256, i/256) },
	"EC2 host names":      func(i int, _ *rand.Rand) string { return fmt.Sprintf("ip-10-0-%d-%d.ec2", i/250, i%250) },
	"three branches": func(i int, _ *rand.Rand) string {
		return fmt.Sprintf("svc-%d.%s", i/3, pick(i, "dev", "prod", "staging"))
	},
	"ownership records": func(i int, _ *rand.Rand) string { return fmt.Sprintf("%sapp%04d", pick(i, "", "a-", "cname-"), i/3) },
	"tenants": func(i int, _ *rand.Rand) string {
		return fmt.Sprintf("%s.t%d", pick(i, "api", "www", "mail", "db", "cdn"), i/5)
	},
	"ten roles": func(i int, _ *rand.Rand) string {
		return fmt.Sprintf("%s-%03d", pick(i, "app", "build", "cache", "db", "edge", "kafka", "log", "proxy", "web", "worker"), i/10)
	},
	"regions": func(i int, r *rand.Rand) string {
		return word(r) + "." + pick(i, "us-east-1", "us-east-1", "us-east-2", "us-west-2", "eu-west-1", "eu-central-1", "ap-south-1") + ".k8s"
	},
	"sparse numbers":    func(_ int, r *rand.Rand) string { return fmt.Sprint(100000 + r.IntN(900000)) },
	"letter and number": func(i int, _ *rand.Rand) string { return fmt.Sprintf("%c%d", 'a'+i%26, i) },

	"UUIDs": func(_ int, r *rand.Rand) string { return fmt.Sprintf("%08x-%04x.tenants", r.Uint32(), r.IntN(1<<16)) },
	"dates": func(i int, _ *rand.Rand) string {
		return fmt.Sprintf("build-%d-%02d-%02d-%d", 2020+i/1344, 1+i/112%12, 1+i/4%28, i%4)
	},
	"racks": func(i int, _ *rand.Rand) string { return fmt.Sprintf("n%02d.r%02d.dc%d", i%40, i/40%60, i/2400) },
	"IPv6 nibbles": func(i int, _ *rand.Rand) string {
		return fmt.Sprintf("%x.%x.%x.%x.0.0.0.0", i&15, i>>4&15, i>>8&15, i>>12)
	},
	"two words": func(_ int, r *rand.Rand) string { return word(r) + "-" + word(r) + ".apps" },
	"base 36":   func(_ int, r *rand.Rand) string { return "i-" + strconv.FormatInt(r.Int64N(1<<40), 36) },
	"wildcards": func(i int, _ *rand.Rand) string {
		return fmt.Sprintf("%ssite%d", pick(i, "", "*.", "_acme-challenge."), i/3)
	},
	"uneven halves": func(i int, r *rand.Rand) string {
		return pick(i, word(r), fmt.Sprintf("vm%d.lab", i), fmt.Sprintf("vm%d.lab", i))
	},
}
