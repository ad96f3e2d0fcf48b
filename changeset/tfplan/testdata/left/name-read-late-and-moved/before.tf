resource "terraform_data" "setup" {
  input = 1
}

resource "terraform_data" "old" {
  input = 1
}

data "aws_route53_zone" "main" {
  zone_id    = "Z0000000EXAMPLE"
  depends_on = [terraform_data.setup]
}

resource "aws_route53_record" "old" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www.${data.aws_route53_zone.main.name}"
  type    = "CNAME"
  ttl     = 300
  records = ["old.example.net"]
}
