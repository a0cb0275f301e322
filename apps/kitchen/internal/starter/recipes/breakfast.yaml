- id: pumpkin-millet-porridge
  title: 南瓜小米粥 | Pumpkin and millet porridge
  cuisine: [chinese]
  servings: 2
  minutes: 35
  ingredients:
    - 小米 | millet | 80 g
    - 南瓜 | pumpkin | 200 g
    - 水 | water | 900 ml
  steps:
    - 南瓜去皮切丁，小米淘净。 | Peel and dice the pumpkin and rinse the millet.
    - 水烧开后一起下锅，小火煮 30 分钟，不时搅动。 | Add both to the boiling water and simmer for 30 minutes, stirring now and then.

- id: banana-oatmeal
  title: 香蕉燕麦粥 | Banana oatmeal
  cuisine: [western]
  servings: 2
  minutes: 10
  ingredients:
    - 燕麦片 | rolled oats | 90 g
    - 牛奶 | milk | 500 ml
    - 香蕉 | banana | 1 根
  steps:
    - 燕麦片和牛奶小火煮 5 分钟，边煮边搅。 | Simmer the oats in the milk for 5 minutes, stirring.
    - 一半香蕉压成泥拌入，另一半切片放在上面。 | Mash in half the banana and slice the rest on top.

- id: scallion-egg-crepes
  title: 葱花鸡蛋饼 | Scallion egg crêpes
  cuisine: [chinese]
  servings: 2
  minutes: 15
  ingredients:
    - 面粉 | flour | 100 g
    - 鸡蛋 | egg | 2 piece
    - 小葱 | scallion | 2 根
    - 水 | water | 170 ml
    - 食用油 | cooking oil | 10 ml
    - 盐 | salt | 3 g
  steps:
    - 面粉、鸡蛋、水和盐搅成没有疙瘩的面糊，加入葱花。 | Whisk the flour, eggs, water and salt smooth and add the chopped scallions.
    - 平底锅抹油，倒入薄薄一层，中火每面烙 1 分半钟，直到面糊用完。 | Oil a pan, swirl in a thin layer and cook over medium heat for 90 seconds a side. Repeat with the rest.

- id: eggs-on-toast
  title: 炒蛋吐司 | Scrambled eggs on toast
  cuisine: [western]
  servings: 2
  minutes: 10
  ingredients:
    - 鸡蛋 | egg | 4 piece
    - 面包 | bread | 4 slice
    - 黄油 | butter | 15 g
    - 盐 | salt | 2 g
  steps:
    - 面包烤到金黄。鸡蛋加盐打散。 | Toast the bread. Beat the eggs with the salt.
    - 小火化开黄油，倒入鸡蛋慢慢推到凝固，盛在面包上。 | Melt the butter over low heat, stir the eggs slowly until set and pile them on the toast.

- id: sweet-potato-congee
  title: 红薯粥 | Sweet potato congee
  cuisine: [chinese]
  servings: 2
  minutes: 45
  ingredients:
    - 大米 | rice | 80 g
    - 红薯 | sweet potato | 250 g
    - 水 | water | 1000 ml
  steps:
    - 大米淘净，加水煮开，转小火煮 15 分钟。 | Rinse the rice, bring it to the boil in the water and simmer for 15 minutes.
    - 加去皮切块的红薯，再煮 25 分钟。 | Add the peeled, cubed sweet potato and simmer for 25 minutes more.

- id: steamed-corn-sweet-potato
  title: 蒸红薯玉米 | Steamed sweet potato and corn
  cuisine: [chinese]
  servings: 2
  minutes: 30
  ingredients:
    - 红薯 | sweet potato | 300 g
    - 玉米 | corn | 2 根
  steps:
    - 红薯刷净，大的对半切开。玉米剥去外皮。 | Scrub the sweet potatoes and halve any large ones. Husk the corn.
    - 水开后蒸 25 分钟，到筷子能轻松扎透红薯。 | Steam for 25 minutes, until a skewer slides through the sweet potato.

- id: potato-rosti
  title: 香煎土豆饼 | Potato rösti
  cuisine: [western]
  servings: 2
  minutes: 25
  ingredients:
    - 土豆 | potato | 3 piece
    - 食用油 | cooking oil | 25 ml
    - 盐 | salt | 3 g
  steps:
    - 土豆擦丝，加盐拌匀，挤干水分。 | Grate the potatoes, mix with the salt and squeeze dry.
    - 油烧热，把土豆丝压成薄饼，中火每面煎 8 分钟。 | Press into a thin cake in the hot oil and fry over medium heat for 8 minutes a side.
