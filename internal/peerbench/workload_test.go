package peerbench

import (
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// A workload is a zone and what is to become of it.
type workload struct {
	name    string
	shape   func(sets int) []zt.Set
	sets    int
	job     job
	respell bool // The desired names are in another form than the zone's.
}

type job string

const (
	fewChanged job = "1pct-changed"
	allNew     job = "new"
	allChanged job = "all-changed"
	allDeleted job = "all-deleted"
)

func workloads(sets int) []workload {
	var all []workload
	for _, shape := range []workload{
		{name: "plain", shape: each(plain)}, {name: "alias", shape: each(balancerAlias)}, {name: "long-txt", shape: each(longTXT)},
		{name: "geolocation", shape: each(geolocation)}, {name: "mixed", shape: zt.Mixed},
	} {
		for _, j := range []job{fewChanged, allNew, allChanged, allDeleted} {
			all = append(all, workload{name: shape.name + "/" + string(j), shape: shape.shape, sets: sets, job: j})
		}
	}
	return append(all,
		workload{name: "other-forms/1pct-changed", shape: zt.Mixed, sets: sets, job: fewChanged, respell: true},
		workload{name: "other-forms/new", shape: zt.Mixed, sets: sets, job: allNew, respell: true},
		workload{name: "tiny/all-changed", shape: zt.Mixed, sets: 10, job: allChanged},
		workload{name: "tenfold/1pct-changed", shape: zt.Mixed, sets: 10 * sets, job: fewChanged},
	)
}

// input returns the current and the desired record sets, and how many of them differ.
func (w workload) input() (current, desired []zt.Set, differing int) {
	sets := w.shape(w.sets)
	switch w.job {
	case fewChanged:
		return sets, zt.Desired(sets, 100, w.respell), w.sets / 100
	case allNew:
		return nil, zt.Desired(sets, 100, w.respell), w.sets
	case allChanged:
		return sets, zt.Desired(sets, 1, w.respell), w.sets
	default:
		return sets, nil, w.sets
	}
}

func each(set func(i int) zt.Set) func(int) []zt.Set {
	return func(n int) []zt.Set {
		sets := make([]zt.Set, n)
		for i := range sets {
			sets[i] = set(i)
		}
		return zt.Fresh(sets)
	}
}

func plain(i int) zt.Set { return zt.A(fmt.Sprint("host-", i), i%250) }

func balancerAlias(i int) zt.Set {
	return zt.Alias(fmt.Sprint("app-", i), types.RRTypeA, fmt.Sprint("app-", i, "-", zt.Balancer))
}

// longTXT has the size of a DKIM key of 2,048 bits, which takes two strings.
func longTXT(i int) zt.Set {
	key := strings.Repeat(fmt.Sprintf("%010d", i), 39)
	return zt.Plain(fmt.Sprint("s", i, "._domainkey"), types.RRTypeTxt, `"v=DKIM1; k=rsa; p=`+key[:230]+`" "`+key[230:]+`"`)
}

// geolocation gives each name ten record sets, one of them the default.
func geolocation(i int) zt.Set {
	countries := [...]string{"*", "AU", "BR", "CA", "DE", "FR", "GB", "IN", "JP", "US"}
	s := zt.A(fmt.Sprint("geo-", i/len(countries)), i%250)
	s.SetIdentifier = new(fmt.Sprint("site-", i%len(countries)))
	s.GeoLocation = &types.GeoLocation{CountryCode: &countries[i%len(countries)]}
	return s
}
