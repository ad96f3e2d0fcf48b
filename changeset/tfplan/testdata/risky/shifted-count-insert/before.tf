locals {
  hosts = ["a", "b"]
}

resource "aws_route53_record" "host" {
  count = length(local.hosts)

  zone_id = "Z0000000EXAMPLE"
  name    = local.hosts[count.index]
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
