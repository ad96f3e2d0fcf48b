module "z" {
  source   = "./modules/records"
  for_each = { "a b" = "Z0000000EXAMPLE", "o'rg\"]." = "Z0000001EXAMPLE" }
  zone     = each.value
  suffix   = "1"
  records = {
    "apex $(touch x) `x`"           = { name = "", type = "TXT", records = ["v=spf1 -all", "a\"\"b"] }
    "*.w <b>``` & \\ $${x} %%{y}"   = { name = "*.w", type = "A", records = ["192.0.2.1"] }
    "Upper\nline\tü\u001b[2J\u202e" = { name = "UPPER_A_Case", type = "AAAA", records = ["2001:db8::1"] }
    "-w"                            = { name = "_w", type = "CNAME", records = ["x.example.net"], id = "eu_A_<'x'> & $${y}" }
  }
}
