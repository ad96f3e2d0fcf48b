resource "aws_route53_record" "new" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}

import {
  to = aws_route53_record.new
  id = "Z0000000EXAMPLE_www_A"
}
