package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize/rule"
)

// countries are the ISO 3166-1 codes less BV, CX, EH and HM, which Route 53 lacks, and
// with XK, which it has. They are sorted.
var countries = strings.Fields(`
	AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ
	BR BS BT BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CY CZ DE DJ DK DM DO DZ
	EC EE EG ER ES ET FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW
	GY HK HN HR HT HU ID IE IL IM IN IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN KP KR KW KY
	KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN MO MP MQ MR MS MT MU
	MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM PN PR PS PT
	PW PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC
	TD TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS
	XK YE YT ZA ZM ZW`)

// usStates are the 50 states and the District of Columbia.
var usStates = strings.Fields(`
	AK AL AR AZ CA CO CT DC DE FL GA HI IA ID IL IN KS KY LA MA MD ME MI MN MO MS MT NC ND NE
	NH NJ NM NV NY OH OK OR PA RI SC SD TN TX UT VA VT WA WI WV WY`)

// usOthers are the postal codes of the possessions and the armed forces, which AWS's
// documents may mean to include.
var usOthers = strings.Fields(`AA AE AP AS FM GU MH MP PR PW VI`)

// uaRegion takes any two digits, as AWS publishes no list of the ones that it has.
var uaRegion = regexp.MustCompile(`^[0-9]{2}$`)

func (vs *violations) checkSubdivision(country, code string) {
	switch {
	case country == "US" && slices.Contains(usStates, code), country == "UA" && uaRegion.MatchString(code):
	case country == "US" && slices.Contains(usOthers, code), country == "UA":
		vs.doubt("Route 53 is not known to have the subdivision %s of %s", text.Quote(code), country)
	default:
		vs.add(rule.GeoCodes, "Route 53 has no subdivision %s of %s", text.Quote(code), country).
			Fix = "only the US, by its states' postal codes, and UA have subdivisions"
	}
}
