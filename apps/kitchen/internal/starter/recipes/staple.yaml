- id: steamed-rice
  title: 白米饭 | Steamed rice
  cuisine: [chinese]
  servings: 2
  minutes: 30
  ingredients:
    - 大米 | rice | 160 g
    - 水 | water | 220 ml
  steps:
    - 大米淘净，加水煮开。 | Rinse the rice and bring it to the boil with the water.
    - 盖盖最小火煮 14 分钟，关火再焖 10 分钟。 | Cover, cook on the lowest heat for 14 minutes and rest for 10.
