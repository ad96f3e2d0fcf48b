package risk

import (
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/model"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/order"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/provider"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// isValidation reports whether a record set is the CNAME that proves a domain to ACM, which
// looks it up only now and then. So a short gap is harmless, but a loss ends renewals.
func isValidation(s *zone.Set) bool {
	return s != nil && zone.IsACMValidation(s)
}

// renewsValidation reports whether a resource deletes a validation record and then writes it
// again. That is harmless even if other resources, as for other certificates, hold it too.
func renewsValidation(m *model.Model, k *model.KeyState, c *planjson.Change) bool {
	if !isValidation(k.Expected) || c.Action != planjson.DeleteThenCreate {
		return false
	}
	return slices.Contains(changesOf(k.Writes), c) || c.After.Unknown.Name != planjson.None && mayKeepName(m, k, c)
}

// checkReplacements finds the records that are destroyed while their replacement has an
// unknown name or zone. That is judged as if it turned out to be the same record set.
func checkReplacements(m *model.Model) []*Finding {
	candidates := model.Filter(m.Unplaced, func(c *planjson.Change) bool { return !provider.IsKnown(c.After) })
	var found []*Finding
	for _, z := range model.Filter(m.Zones, func(z *model.Zone) bool { return z.Destroyer == nil }) {
		for _, n := range z.Changed {
			for _, k := range model.Filter(n.Keys, func(k *model.KeyState) bool { return k.End() == nil }) {
				found = append(found, checkReplacement(m, k, candidates)...)
			}
		}
	}
	return found
}

func checkReplacement(m *model.Model, k *model.KeyState, candidates []*planjson.Change) []*Finding {
	for _, removal := range model.Filter(k.Removals, func(r *model.Request) bool { return r.Destroy }) {
		replacement := findReplacement(m, k, removal.Change, candidates)
		if replacement == nil {
			continue
		}
		if f := judgeReplacement(m, k, removal, replacement); f != nil {
			f.Changes, f.Replacement = append(f.Changes, replacement), replacement
			return []*Finding{f}
		}
	}
	return nil
}

// findReplacement returns the write outside a key's zone, or of unknown key, that may take
// the place of an old object. It returns nil if there is none.
func findReplacement(m *model.Model, k *model.KeyState, old *planjson.Change, candidates []*planjson.Change) *planjson.Change {
	if old.Action.Replaces() && mayKeepName(m, k, old) {
		return old
	}
	for _, z := range m.Zones {
		if moved := z.Keys[k.Key]; z.Basis == model.Created && moved != nil && z.Zone.Private == k.At.Zone.Zone.Private {
			return moved.Writes[0].Change
		}
	}
	for _, c := range candidates {
		if mayBeSameRecord(m, k, old, c) {
			return c
		}
	}
	return nil
}

// mayKeepName reports whether a resource is replaced for a name or a zone that is unknown,
// and may keep its name all the same.
func mayKeepName(m *model.Model, k *model.KeyState, c *planjson.Change) bool {
	z, inferred := k.At.Zone, m.ZoneAfter(c)
	switch {
	case c.After.ZoneID != "" && inferred != z:
		return false
	case c.After.Unknown.Name != planjson.None:
		return !isValidation(k.Expected) || mayValidate(m, c, k.Key.Name)
	case inferred == z: // so it is judged at its name, unless its type or identifier is unknown
		return model.NameIn(z, c.After) == k.Key.Name && slices.Contains(m.Unplaced, c)
	case inferred != nil:
		return model.NameIn(inferred, c.After) == k.Key.Name
	}
	return model.NameIn(z, c.After) == k.Key.Name
}

// mayBeSameRecord reports whether the known values of another resource let it take an old
// object's place.
func mayBeSameRecord(m *model.Model, k *model.KeyState, old, c *planjson.Change) bool {
	z, a := k.At.Zone, c.After
	// A CNAME excludes every other type, so either may replace the other.
	mayReplaceType := a.Type == "" || a.Type == old.Before.Type || a.Type == "CNAME" || old.Before.Type == "CNAME"
	switch inferred := m.ZoneAfter(c); {
	case !mayReplaceType, inferred != nil && inferred != z:
		return false
	case a.Unknown.Name == planjson.None:
		return model.NameIn(z, a) == k.Key.Name
	case isValidation(k.Expected):
		return a.Unknown.Records != planjson.None && mayValidate(m, c, k.Key.Name)
	case c.Resource() == old.Resource() || !isToken(m, c):
		return true
	}
	return old.Before.Type == "CNAME" && strings.Contains("."+k.Key.Name.Bare(), "._") && len(certificatesOf(m, c)) == 0
}

// isToken reports whether a record of unknown name seems to be a CNAME whose name and target
// a service issues, as for a certificate or a DKIM key. Such a name has an underscore label.
func isToken(m *model.Model, c *planjson.Change) bool {
	a := c.After
	return (a.Type == "" || a.Type == "CNAME") && a.Unknown.Records != planjson.None && !m.Order.NameIsReadLate(c)
}

// certificatesOf returns the changing certificates that a record waits for.
func certificatesOf(m *model.Model, c *planjson.Change) []*planjson.Change {
	return model.Filter(m.Order.Sources(c), func(source *planjson.Change) bool { return source.Type == planjson.CertificateType })
}

// mayValidate reports whether a record may get a validation name. It cannot if it waits for
// certificates whose domains are known, and none is the name's.
func mayValidate(m *model.Model, c *planjson.Change, name normalize.Name) bool {
	certificates := certificatesOf(m, c)
	return len(certificates) == 0 || slices.ContainsFunc(certificates, func(certificate *planjson.Change) bool {
		return certificate.Domains == nil || slices.ContainsFunc(certificate.Domains, func(domain string) bool {
			covered, err := normalize.ParseName(strings.TrimPrefix(domain, "*."))
			return err != nil || covered == name.Parent()
		})
	})
}

func judgeReplacement(m *model.Model, k *model.KeyState, removal *model.Request, replacement *planjson.Change) *Finding {
	const ifSame = "its replacement's name or zone is not known yet; if they turn out to be the same, "
	destroysFirst := m.Order.Proves(removal.Step, order.Step{Change: replacement}) || m.Order.SharesSource(removal.Change, replacement)
	z := m.ZoneAfter(replacement)
	toNewZone := z != nil && z.Basis == model.Created
	switch {
	case isValidation(k.Expected) && (destroysFirst || toNewZone):
		return nil
	case toNewZone:
		return riskAtKey(k, Gap, "", "the record set moves to a new zone, and can be deleted here before resolvers ask there")
	case destroysFirst:
		return riskAtKey(k, Gap, "", ifSame+"the record set is deleted, and only then created again")
	case !replacement.After.AllowOverwrite && replacement.Action == planjson.CreateThenDelete:
		return riskAtKey(k, Failure, rule.CreateExists, ifSame+"the record set is created again before it is deleted, which fails")
	}
	return riskAtKey(k, Loss, "", ifSame+"the record set can be written before the old object is destroyed, which then deletes it")
}
