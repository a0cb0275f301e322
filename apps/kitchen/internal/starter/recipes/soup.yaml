- id: tomato-egg-soup
  title: 番茄蛋花汤 | Tomato egg-drop soup
  cuisine: [chinese]
  servings: 2
  minutes: 15
  ingredients:
    - 番茄 | tomato | 1 piece
    - 鸡蛋 | egg | 2 piece
    - 水 | water | 600 ml
    - 食用油 | cooking oil | 5 ml
    - 盐 | salt | 3 g
  steps:
    - 番茄切小块，用油炒软，加水和盐煮 3 分钟。 | Dice the tomato, soften it in the oil, add the water and salt and boil for 3 minutes.
    - 鸡蛋打散，细细淋入滚汤，凝固后关火。 | Beat the eggs, pour them into the boiling soup in a thin stream and turn off the heat once set.

- id: seaweed-egg-soup
  title: 紫菜蛋汤 | Seaweed and egg soup
  cuisine: [chinese]
  servings: 2
  minutes: 10
  ingredients:
    - 紫菜 | nori | 6 g
    - 鸡蛋 | egg | 1 piece
    - 水 | water | 600 ml
    - 盐 | salt | 3 g
    - 香油 | sesame oil | 3 ml | optional
  steps:
    - 水烧开，放入撕碎的紫菜和盐，煮 1 分钟。 | Boil the water and simmer the torn nori with the salt for 1 minute.
    - 淋入打散的鸡蛋，凝固后关火。 | Pour in the beaten egg and turn off the heat once it sets.

- id: rib-corn-soup
  title: 玉米排骨汤 | Pork rib and corn soup
  cuisine: [chinese]
  servings: 4
  minutes: 90
  ingredients:
    - 排骨 | pork ribs | 500 g
    - 玉米 | corn | 2 根
    - 胡萝卜 | carrot | 1 根
    - 姜 | ginger | 10 g
    - 水 | water | 1600 ml
    - 盐 | salt | 7 g
  steps:
    - 排骨冷水下锅煮开，捞出洗净。 | Bring the ribs to the boil from cold water and rinse them.
    - 排骨、姜片和水小火炖 45 分钟。 | Simmer the ribs with sliced ginger in the water for 45 minutes.
    - 加切块的玉米和胡萝卜再炖 30 分钟，加盐。 | Add the corn and carrot in chunks, simmer for 30 minutes more and add the salt.

- id: winter-melon-soup
  title: 清炖冬瓜汤 | Winter melon soup
  cuisine: [chinese]
  servings: 2
  minutes: 20
  ingredients:
    - 冬瓜 | winter melon | 350 g
    - 姜 | ginger | 5 g
    - 水 | water | 650 ml
    - 食用油 | cooking oil | 5 ml
    - 盐 | salt | 3 g
  steps:
    - 冬瓜去皮去瓤，切片，与姜丝一起用油炒 1 分钟。 | Peel, seed and slice the melon and fry it with shredded ginger in the oil for 1 minute.
    - 加水煮 12 分钟，到冬瓜透明，加盐。 | Add the water, simmer for 12 minutes until translucent, and add the salt.

- id: cabbage-tofu-soup
  title: 白菜豆腐汤 | Napa cabbage and tofu soup
  cuisine: [chinese]
  servings: 3
  minutes: 20
  ingredients:
    - 白菜 | napa cabbage | 300 g
    - 豆腐 | tofu | 250 g
    - 姜 | ginger | 5 g
    - 水 | water | 900 ml
    - 食用油 | cooking oil | 10 ml
    - 盐 | salt | 5 g
  steps:
    - 白菜切段，与姜丝一起用油炒软。 | Cut up the cabbage and wilt it with shredded ginger in the oil.
    - 加水和切块的豆腐，煮 10 分钟，加盐。 | Add the water and cubed tofu, simmer for 10 minutes and add the salt.

- id: daikon-chicken-soup
  title: 萝卜鸡汤 | Chicken and daikon soup
  cuisine: [chinese]
  servings: 3
  minutes: 50
  ingredients:
    - 鸡腿肉 | chicken thigh | 350 g
    - 白萝卜 | daikon | 400 g
    - 姜 | ginger | 10 g
    - 水 | water | 1200 ml
    - 盐 | salt | 6 g
  steps:
    - 鸡腿肉切块，与水一起煮开，撇去浮沫。 | Cut up the chicken, bring it to the boil in the water and skim.
    - 加姜片和切块的白萝卜，小火炖 35 分钟，加盐。 | Add sliced ginger and the daikon in chunks, simmer for 35 minutes and add the salt.

- id: pumpkin-soup
  title: 南瓜浓汤 | Pumpkin soup
  cuisine: [western]
  servings: 3
  minutes: 35
  ingredients:
    - 南瓜 | pumpkin | 600 g
    - 洋葱 | onion | 0.5 piece
    - 橄榄油 | olive oil | 15 ml
    - 水 | water | 600 ml
    - 盐 | salt | 4 g
  steps:
    - 洋葱切碎，用橄榄油炒软。 | Chop the onion and soften it in the olive oil.
    - 加去皮切块的南瓜、水和盐，煮 20 分钟。 | Add the peeled, cubed pumpkin, the water and salt and simmer for 20 minutes.
    - 稍放凉后打成细滑的浓汤，再热一下。 | Cool a little, blend until smooth and reheat.

- id: lentil-soup
  title: 小扁豆汤 | Lentil soup
  cuisine: [western]
  servings: 4
  minutes: 40
  ingredients:
    - 小扁豆 | lentils | 250 g
    - 胡萝卜 | carrot | 1 根
    - 洋葱 | onion | 1 piece
    - 番茄 | tomato | 2 piece
    - 孜然 | cumin | 3 g
    - 橄榄油 | olive oil | 20 ml
    - 水 | water | 1300 ml
    - 盐 | salt | 8 g
  steps:
    - 蔬菜切丁，和孜然一起用橄榄油炒 5 分钟。 | Dice the vegetables and cook them with the cumin in the olive oil for 5 minutes.
    - 加洗净的小扁豆和水，小火煮 25 分钟到软烂，加盐。 | Add the rinsed lentils and water, simmer for 25 minutes until they fall apart, and add the salt.
