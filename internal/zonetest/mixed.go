package zonetest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// Mixed returns a zone of n record sets as Route 53 lists them: 40% A with 1 to 3 values, 20%
// CNAME, 10% each AAAA, TXT and load balancer aliases, and 5% each MX and weighted.
// Half of the CNAMEs point within the zone. The sets share no memory.
func Mixed(n int) []Set {
	sets := make([]Set, n)
	label := func(i int) string {
		return fmt.Sprintf("%s-%d", [...]string{"api", "web", "db", "mail", "cache", "gateway", "ci"}[i%7], i)
	}
	for i := range sets {
		name := label(i)
		switch kind := i % 20; {
		case i%40 >= 38:
			sets[i] = Weighted(A(label(i-i%2), i%250), fmt.Sprintf("pool-%d", i%2), int64(i%100))
		case kind < 8:
			sets[i] = A(name, []int{i % 250, 300 + i%200, 600 + i%100}[:1+i%3]...)
		case kind < 10:
			sets[i] = CNAME(name, label(i-8))
		case kind < 12:
			sets[i] = CNAME(name, name+".cdn.example.net.")
		case kind < 14:
			sets[i] = Plain(name, types.RRTypeAaaa, fmt.Sprintf("2001:db8::%x:%x", i>>16+1, i&0xffff))
		case kind < 16:
			sets[i] = Plain(name, types.RRTypeTxt, fmt.Sprintf(`"site-verification=%016x"`, uint64(i)*0x9e3779b97f4a7c15))
		case kind < 18:
			sets[i] = Alias(name, types.RRTypeA, name+"-"+Balancer)
		default:
			sets[i] = Plain(name, types.RRTypeMx, "10 mx1.example.net.", "20 mx2.example.net.")
		}
	}
	return Fresh(sets)
}

// Fresh returns sets laid out as a decoder would leave them, with strings of their own.
func Fresh(sets []Set) []Set {
	out := make([]Set, len(sets))
	for i := range sets {
		if err := json.Unmarshal([]byte(Show(sets[i])), &out[i]); err != nil {
			panic(err)
		}
	}
	return out
}

// Desired returns a shuffled copy of sets, in which one set in step has a change.
// With respell, names lose their final dots and one in five gets a capital.
func Desired(sets []Set, step int, respell bool) []Set {
	out := make([]Set, len(sets))
	for i := range sets {
		out[i] = With(sets[i], func(s *Set) {
			if i%step == i/step%step { // each kind in turn
				change(s)
			}
			if respell {
				dropDots(s, i%5 == 0)
			}
		})
	}
	rand.New(rand.NewPCG(53, 53)).Shuffle(len(out), func(i, j int) { out[i], out[j] = out[j], out[i] })
	return Fresh(out)
}

func change(s *Set) {
	switch {
	case s.Weight != nil:
		*s.Weight++
	case s.AliasTarget != nil:
		s.AliasTarget.EvaluateTargetHealth = true
	default:
		*s.TTL++
	}
}

func dropDots(s *Set, capital bool) {
	names := []*string{s.Name}
	if s.AliasTarget != nil {
		names = append(names, s.AliasTarget.DNSName)
	}
	for _, r := range s.ResourceRecords {
		if s.Type == types.RRTypeCname || s.Type == types.RRTypeMx {
			names = append(names, r.Value)
		}
	}
	for _, name := range names {
		*name = strings.TrimSuffix(*name, ".")
		if capital {
			*name = strings.ToUpper((*name)[:1]) + (*name)[1:]
		}
	}
}
