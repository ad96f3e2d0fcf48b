package changeset_test

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// A trap is an input of about n sets on which a careless planner takes quadratic time.
// Many are refused, which has to be quick too.
type trap struct {
	current, desired sets
	guardrails       []types.ChangeGuardrailName
	opts             []changeset.Option
}

// repeat returns the sets that each makes for the numbers below n.
func repeat(n int, each func(i int) sets) (all sets) {
	for i := range n {
		all = append(all, each(i)...)
	}
	return all
}

func nth(format string, i int) string { return fmt.Sprintf(format, i) }

// crowd returns one weighted group.
func crowd(n int, member func(i int) zt.Set) sets {
	return repeat(n, func(i int) sets { return sets{zt.Weighted(member(i), strconv.Itoa(i), 1)} })
}

func addresses(n, host int) sets { return crowd(n, func(int) zt.Set { return zt.A("group", host) }) }

func aliasesTo(n int, t types.RRType, target string) sets {
	return repeat(n, func(i int) sets { return sets{zt.Alias(nth("alias%d", i), t, target)} })
}

func cnameChain(n int) sets {
	return repeat(n, func(i int) sets { return sets{zt.CNAME(nth("link%d", i), nth("link%d", i+1))} })
}

// wideBranches returns wildcards, each over a branch of three sets. If a wildcard stays,
// its branch must go in one batch. If the branch stays, so must the next wildcard.
func wideBranches(n int) sets {
	return repeat(n, func(i int) sets {
		return sets{zt.A(nth(`\052.w%d`, i), 1), zt.A(nth("a.b.w%d", i), 1, 2), zt.Alias(nth("c.b.w%d", i), "A", nth(`\052.w%d`, min(i+1, n-1)))}
	})
}

// someTypes returns a set of each of the types that the bits of i choose.
func someTypes(name string, i int) (chosen sets) {
	for bit, s := range []struct {
		typ   types.RRType
		value string
	}{
		{"A", "192.0.2.1"}, {"AAAA", "::1"}, {"TXT", `"t"`}, {"SPF", `"s"`}, {"MX", "0 ."}, {"SRV", "0 0 0 ."}, {"PTR", "p.net."}, {"CAA", `0 issue ";"`},
		{"DS", "1 2 3 ab"}, {"TLSA", "1 1 1 ab"}, {"SSHFP", "1 1 ab"}, {"SVCB", "0 ."}, {"HTTPS", "0 ."},
	} {
		if (i+1)&(1<<bit) != 0 {
			chosen = append(chosen, zt.Plain(name, s.typ, s.value))
		}
	}
	return chosen
}

var (
	skipping  = with(changeset.SkipInvalid())
	occluding = []types.ChangeGuardrailName{"NS_OCCLUSION_CHECK"}
)

var traps = []struct {
	name string
	make func(n int) trap
}{
	{"big-group", func(n int) trap {
		return trap{current: addresses(n, 1), desired: addresses(n, 1)[1:]}
	}},
	{"big-group-changed", func(n int) trap {
		return trap{current: addresses(n, 1), desired: addresses(n, 2), opts: skipping}
	}},
	{"big-group-located", func(n int) trap {
		group := repeat(n, func(i int) sets {
			s := zt.A("group", 1)
			s.SetIdentifier, s.AZAffinity = new(strconv.Itoa(i)), &types.AZAffinity{LocationType: "AvailabilityZone", LocationId: new(nth("use1-az%d", i))}
			return sets{s}
		})
		return trap{current: group[:n/2], desired: group[n/4:], guardrails: []types.ChangeGuardrailName{"ACTIVE_RECORD_CHECK"}}
	}},
	{"big-group-of-dualstacks", func(n int) trap {
		to := func(label string) sets {
			return crowd(n, func(int) zt.Set { return zt.Alias("group", "AAAA", label+zt.Balancer) })
		}
		return trap{current: to("dualstack."), desired: to("")}
	}},
	{"big-group-of-name-servers", func(n int) trap {
		servers := func(host string) sets {
			return crowd(n/2, func(int) zt.Set { return zt.Plain("sub", "NS", zt.Full(host)) })
		}
		beneath := zt.Hosts("h%d.sub", n/2, 1)
		return trap{current: slices.Concat(beneath, servers("h0.sub")), desired: slices.Concat(beneath, servers("h1.sub")), guardrails: occluding}
	}},
	{"aliases-to-big-group", func(n int) trap {
		return trap{current: addresses(n/2, 1), desired: slices.Concat(addresses(n/2, 1)[1:], aliasesTo(n/2, "A", "group"))}
	}},
	{"aliases-leave-big-group", func(n int) trap {
		group := crowd(n/2, func(i int) zt.Set { return zt.CNAME("group", nth("t%d", i)) })
		return trap{current: slices.Concat(group, aliasesTo(n/2, "CNAME", "group")), desired: slices.Concat(group[1:], zt.Hosts("alias%d", n/2, 1))}
	}},
	{"aliases-to-big-group-of-mail", func(n int) trap {
		group := crowd(n/2, func(i int) zt.Set { return zt.Plain("group", "MX", "1 "+zt.Full(nth("t%d", i))) })
		return trap{current: group, desired: slices.Concat(group[1:], aliasesTo(n/2, "MX", "group"))}
	}},
	{"wildcard-hidden", func(n int) trap {
		current := append(repeat(n/2, func(i int) sets { return sets{zt.Alias(nth("alias%d", i), "A", nth("t.b%d", i))} }), zt.A(`\052`, 1))
		return trap{current: current, desired: slices.Concat(current, zt.Hosts("h.b%d", n/2, 1)), opts: with(changeset.Allow(changeset.DanglingAlias))}
	}},
	{"wildcard-hidden-in-one-branch", func(n int) trap {
		current := append(repeat(n/2, func(i int) sets { return sets{zt.Alias(nth("alias%d", i), "A", nth("t%d.b", i))} }), zt.A(`\052`, 1))
		return trap{current: current, desired: slices.Concat(current, zt.Hosts("h%d.b", n/2, 1)), opts: skipping}
	}},
	{"many-ignores", func(n int) trap {
		t := trap{current: zt.Hosts("h%d.team", n, 1), desired: sets{zt.A("www", 1)}}
		for i := range n / 10 {
			t.opts = append(t.opts, changeset.Ignore(nth("h%d0.*", i)))
		}
		return t
	}},
	{"many-ignores-of-stars", func(n int) trap {
		t := trap{current: zt.Hosts("h%d.team", n, 1), desired: sets{zt.A("www", 1)}}
		for i := range n / 10 {
			t.opts = append(t.opts, changeset.Ignore(nth("*h%d0.*", i)), changeset.Ignore("h1*"))
		}
		return t
	}},
	{"skip-through-wildcards", func(n int) trap {
		// Each name can go only if the one before it does, which uncovers its new target.
		current := append(zt.Hosts("h.b%d", n/2, 1), zt.A(`\052`, 1))
		desired := repeat(n/2, func(i int) sets {
			return sets{zt.Alias(nth("h.b%d", i+1), "A", nth("t.w%d", i)), zt.Alias(nth("*.w%d", i+1), "A", nth("h.b%d", i+1))}
		})
		return trap{current: current, desired: append(desired, zt.A("*", 1), zt.Plain("*.w0", "A", "bad")), opts: skipping}
	}},
	{"skip-through-branches", func(n int) trap {
		// Each name that stays keeps the wildcard from the next one's new target.
		current := append(repeat(n, func(i int) sets { return sets{zt.A(nth("h.b%d", i), 1)} }), zt.A(`\052`, 1))
		desired := sets{zt.A("*", 1), zt.Plain("bad", "A", "bad")}
		t := trap{current: current, desired: desired, opts: append(skipping, changeset.Tie("bad.example.com", "h.b0.example.com"))}
		for i := range n / 2 {
			t.desired = append(t.desired, zt.Alias(nth("alias%d", i), "A", nth("t.b%d", i)))
			t.opts = append(t.opts, changeset.Tie(zt.Full(nth("alias%d", i)), zt.Full(nth("h.b%d", i+1))))
		}
		return t
	}},
	{"skip-through-wide-branches", func(n int) trap {
		return trap{current: wideBranches(n / 4), desired: sets{zt.Plain("*.w0", "A", "bad")}, opts: with(changeset.SkipInvalid(), limit(2))}
	}},
	{"skip-under-occlusion", func(n int) trap {
		// Each delegation that stays hides a new set, which is tied to the next one.
		t := trap{desired: sets{zt.Plain("d0", "NS", "")}, guardrails: occluding, opts: skipping}
		for i := range n / 2 {
			t.current = append(t.current, zt.Plain(nth("d%d", i), "NS", "ns.example.net."))
			t.desired = append(t.desired, zt.A(nth("h.d%d", i), 1))
			t.opts = append(t.opts, changeset.Tie(zt.Full(nth("h.d%d", i)), zt.Full(nth("d%d", i+1))))
		}
		return t
	}},
	{"invalid-names", func(n int) trap {
		return trap{current: zt.Hosts("h%d..a", n, 1), desired: slices.Concat(zt.Hosts("h%d..a", n/2, 1), zt.Hosts("h%d..b", n/2, 1)), opts: skipping}
	}},
	{"invalid-values", func(n int) trap {
		return trap{current: zt.Hosts("h%d", n, 1), desired: repeat(n, func(i int) sets { return sets{zt.Plain(nth("h%d", i), "A", "bad")} }), opts: skipping}
	}},
	{"leaving-a-chain", func(n int) trap {
		chain := append(cnameChain(n/4), someTypes(nth("link%d", n/4), -2)...)
		current := repeat(n/8, func(i int) sets { return sets{zt.CNAME(nth("h%d", i), "link0")} })
		return trap{current: slices.Concat(chain, current), desired: slices.Concat(chain[:n/4], repeat(n/8, func(i int) sets { return someTypes(nth("h%d", i), i) }))}
	}},
	{"hosts-behind-a-chain", func(n int) trap {
		mail := repeat(n/2, func(i int) sets { return sets{zt.Plain(nth("h%d", i), "MX", "1 link0.example.com.")} })
		return trap{current: append(cnameChain(n/2), zt.A(nth("link%d", n/2), 1)), desired: slices.Concat(cnameChain(n/2), mail)}
	}},
	{"one-name-many-times", func(n int) trap {
		return trap{desired: repeat(n, func(i int) sets { return sets{zt.A("www", i%2)} }), opts: skipping}
	}},
	{"many-unknown-types", func(n int) trap {
		group := repeat(n, func(i int) sets { return sets{zt.Weighted(zt.Plain("www", types.RRType(nth("T%d", i)), "v"), "w", 1)} })
		return trap{current: sets{zt.A("www", 1)}, desired: group, guardrails: []types.ChangeGuardrailName{"ACTIVE_RECORD_CHECK"}}
	}},
	{"many-values", func(n int) trap {
		mail := func(format string) sets {
			var values []string
			for i := range n {
				values = append(values, "1 "+zt.Full(nth(format, i)))
			}
			return sets{zt.Plain("www", "MX", values...)}
		}
		return trap{current: mail("old%d"), desired: mail("new%d")}
	}},
}

func (t trap) zone() changeset.Zone {
	return changeset.Zone{Name: zt.Name, ID: zt.ID, Guardrails: t.guardrails}
}

func (t trap) options() []changeset.Option {
	return append(slices.Clip(t.opts), changeset.Allow(changeset.MassRemoval))
}

func (t trap) diff() *changeset.Plan {
	plan, _ := changeset.Diff(t.zone(), t.current, t.desired, t.options()...) // a refusal is timed too
	return plan
}
