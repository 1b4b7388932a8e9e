# A tenant of the embedded authority. Copy it to ~/.countersign/tenants/maple-bakery.yaml:
# the file's name is the tenant's id. A reply may state only the pay, places and times given here.
name: 枫叶烘焙
recruiters:
  - maple-hr
jobs: [烘焙学徒, 收银员]

shops:
  - name: 春熙路店
    city: 成都
    district: 锦江区
    address: 红星路99号
    aliases: [Chunxi Road] # other names that replies may use
  - name: 观音桥店
    city: 重庆
    district: 江北区
    address: 建新北路8号
    aliases: [Guanyinqiao]

# In yuan, by hour, day, week, month or year.
pay:
  hour: 20-24
  month: 4200-5500
allowances:
  - name: 餐补
    amount: 15

shifts:
  - 07:00-15:00
  - 14:00-22:00
interviews:
  - 10:00-11:30
hours_per_day: 8
days_per_week: 5-6
weekends_off: false
