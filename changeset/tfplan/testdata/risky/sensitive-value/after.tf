variable "token" {
  default   = "hunter2"
  sensitive = true
}

resource "aws_route53_record" "new" {
  zone_id = "Z0000000EXAMPLE"
  name    = "proof"
  type    = "TXT"
  ttl     = 300
  records = ["${var.token}-b"]
}
